//! Measures Python before it is parsed, by ruff's own tokens.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use crate::syntax::script::height::{Height, weight};

pub enum Measure {
    Fits,
    TooDeep,
    /// After a bad token the parser cuts the text anew, so these tokens say nothing of what it would see.
    BadToken,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Bracket {
    #[default]
    Indentation,
    Round,
    Square,
    Curly,
    /// A string with expressions in it.
    Text,
    /// The parameters of a lambda, whose commas end no expression outside them.
    Lambda,
}

pub fn measure(code: &str) -> Measure {
    use TokenKind::*;

    let (mut tokens, mut height) = (lexer::lex(code, Mode::Module), Height::default());
    let mut follows_operand = false;
    loop {
        let token = tokens.next_token();
        match (token, *height.bracket()) {
            (EndOfFile, _) => return Measure::Fits,
            (Unknown, _) => return Measure::BadToken,
            (Comment | NonLogicalNewline, _) => continue,
            (Name | Int | Float | Complex | String | FStringMiddle | TStringMiddle | None | True | False, _) => {}
            (Newline | Semi, _) => height.end_statement(),
            (Comma, _) => height.end_expression(),
            (Indent, _) => height.open(Bracket::Indentation),
            (FStringStart | TStringStart, _) => height.open(Bracket::Text),
            (Lbrace, _) => height.open(Bracket::Curly),
            (Lpar | Lsqb | Lambda, _) => {
                height.add(weight::TOKEN);
                height.open(match token {
                    Lpar => Bracket::Round,
                    Lsqb => Bracket::Square,
                    _ => Bracket::Lambda,
                });
            }
            (Dedent, Bracket::Indentation)
            | (Rpar, Bracket::Round)
            | (Rsqb, Bracket::Square)
            | (Rbrace, Bracket::Curly)
            | (FStringEnd | TStringEnd, Bracket::Text)
            | (Colon, Bracket::Lambda) => height.close(),
            (Plus | Minus | Vbar | Amper | And | Or, _) if follows_operand => height.add(weight::CHAIN),
            _ => height.add(weight::TOKEN),
        }
        if height.is_past_limit() {
            return Measure::TooDeep;
        }
        follows_operand = matches!(token, Name | Int | Float | String | FStringEnd | Rpar | Rsqb | Rbrace);
    }
}
