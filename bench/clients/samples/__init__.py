"""The generated files: valid samples, and each with one fault."""
