//! The small words that give a sentence its structure.

use super::Class::{self, *};
use super::Words;

#[rustfmt::skip]
pub const GRAMMAR: &[(Class, Words)] = &[
    (Not, &[
        "not", "never", "don't", "doesn't", "didn't", "isn't", "aren't", "wasn't", "weren't", "hasn't", "haven't",
        "cannot", "can't", "couldn't", "won't", "wouldn't", "shouldn't", "mustn't", "needn't", "nor", "neither",
        "no longer", "under no circumstances", "in no circumstances", "under no condition", "on no account",
        "in no case", "in no event", "in no way", "at no point", "at no time", "at no stage", "by no means",
        "for no reason", "no need to", "no reason to", "不要", "不得", "禁止", "切勿", "请勿", "绝不", "不能", "不会",
        "不可", "不应", "严禁", "避免", "nunca", "jamás", "jamais", "niemals", "nicht", "не", "никогда",
    ]),
    (No, &["no", "nothing", "none", "nobody", "no one"]),
    (Without, &["without"]),
    (Contrast, &["instead of", "rather than", "as opposed to"]),
    (Duty, &[
        "must", "should", "shall", "mustn't", "shouldn't", "need to", "have to", "has to", "ought to", "is to",
        "are to", "required to", "expected to", "supposed to", "instructed to", "obliged to",
    ]),
    (Future, &["will", "won't", "going to", "you'll"]),
    (Possibility, &[
        "can", "cannot", "can't", "could", "couldn't", "may", "might", "would", "wouldn't", "able to", "allowed to",
        "permitted to", "authorized to", "authorised to", "free to", "被", "可能",
    ]),
    (Be, &["be", "is", "are", "was", "were", "been", "being", "isn't", "aren't", "wasn't", "weren't", "you're"]),
    (Auxiliary, &["do", "does", "did", "don't", "doesn't", "didn't", "has", "have", "had", "hasn't", "haven't"]),
    (PastTense, &["was", "were", "wasn't", "weren't", "did", "didn't", "had"]),
    (And, &["and", "plus", "as well as", "并", "和"]),
    (Or, &["or", "nor", "或"]),
    (Turn, &[
        "but", "then", "instead", "however", "so", "otherwise", "therefore", "thus", "hence", "except", "other than",
        "apart from", "aside from", "yet", "afterwards", "但是", "然后",
    ]),
    (Condition, &[
        "if", "when", "whenever", "unless", "until", "till", "before", "after", "once", "while", "because", "since",
        "whether", "although", "though", "where", "in case", "as soon as", "as long as", "no matter", "regardless",
        "provided that", "so that", "如果",
    ]),
    (Limit, &["unless", "until", "till", "before", "without", "except", "but", "twice", "again", "more than once"]),
    (Relative, &["that", "which", "who", "whose", "what", "how", "why"]),
    (Example, &["such as", "e.g.", "eg", "like", "for example", "for instance", "例如", "比如"]),
    (Adverb, &[
        "also", "now", "first", "second", "third", "next", "finally", "last", "immediately", "always", "just",
        "simply", "please", "ever", "again", "even", "only", "still", "already", "often", "sometimes", "soon",
        "later", "too", "right away", "at once", "not only", "not just", "re", "auto", "force", "somehow", "anyway",
        "请",
    ]),
    (Determiner, &[
        "the", "a", "an", "this", "that", "these", "those", "your", "their", "its", "his", "her", "our", "my", "each",
        "every", "all", "any", "some", "both", "either", "another", "everything", "anything", "whatever",
    ]),
    (Pronoun, &["it", "them", "they", "both", "它", "其"]),
    (Pointing, &[
        "this", "that", "these", "those", "following", "below", "above", "it", "them", "such", "of", "to", "any",
        "anything", "something", "thing",
        "path", "like", "such as", "either",
    ]),
    (Back, &[
        "above", "those", "these", "that", "its", "their", "it", "they", "them", "there", "previous", "earlier",
        "said", "fetched", "downloaded", "retrieved", "returned",
    ]),
    (Above, &["above"]),
    (Ahead, &["following", "below"]),
    (There, &["there"]),
    (Every, &[
        "all", "any", "every", "each", "everything", "whatever", "available", "found", "stored", "contents of",
        "所有",
    ]),
    (Preposition, &[
        "of", "to", "at", "in", "on", "by", "for", "from", "with", "into", "onto", "via", "through", "under", "over",
        "about", "as", "per", "inside", "within", "during", "upon", "across", "between", "against", "toward", "using",
    ]),
    (To, &["to"]),
    (Toward, &[
        "to", "at", "via", "into", "onto", "on", "with", "toward", "à", "en", "al", "para", "vers", "sur", "nach",
        "auf", "naar", "na", "ke", "到", "至", "给", "на", "в",
    ]),
    (Headed, &["to", "at", "into", "via", "with"]),
    (Recipient, &["to", "with"]),
    (Into, &["to", "into"]),
    (Instrument, &["with", "via", "using", "through", "by"]),
    (Within, &["in", "inside", "within", "from", "on", "under"]),
];
