"""How a definition looks in a language that rf doesn't know. Such a line is only ever mentioned, never a symbol."""

from rf.symbols.language import BODY, NEVER, VARIABLE, Language, in_one_pass
from rf.symbols.regexes import ARGUMENTS
from rf.symbols.structure import Structure

_KEYWORD = (
    r"(?i:def\w{0,9}|proc(?:edure)?|func(?:tion)?|fun|fn|sub(?:routine)?|method|macro|iterator|template|task|rule"
    r"|class|struct|record|(?:new|sub)?type(?:def)?|data|interface|trait|enum|union|object|contract|message|service"
    r"|model|module|package|program|entity|architecture|theorem|lemma|inductive|(?:menu)?config|let|const|va[lr]|equ)"
)
_MODIFIERS = r"[ \t]*+[(.%@#\\]?(?!(?i:end|call|use|import|from|the|an?|this)\b)(?:[\w*()=-]++[ \t]++){0,3}?"
_NO_SENTENCE = r"(?![ \t]+[a-z]+[ \t]+[a-z]+[ \t]+[a-z]+\b(?![^\n]*[=({]))"
_STATEMENT = r"(?:return|if|else|while|for|switch|new)\b"

UNKNOWN = Language(
    name="unknown",
    extractor=in_one_pass(lambda data: Structure([], [], [])),
    guesses=(
        (BODY, rf"""{_MODIFIERS}{_KEYWORD}[*!]?[ \t]+\(?(?:[\w:.]*[.:])?[*&'"$]?§(?![.-]\w){_NO_SENTENCE}"""),
        (BODY, rf"[ \t]*(?!{_STATEMENT})(?:[\w<>\[\]*&.:]+[ \t*]+)*§[ \t]*{ARGUMENTS}[\w \t]*\s*\{{"),
        (BODY, rf"§[ \t]*(?:{ARGUMENTS}\s*(?::-|->|=(?!=))|::|:=|<-)"),
        (BODY, r"[ \t]*\w*(?:START|ENTRY)\w*\(§[,)]|§:[ \t]*(?:[;#/@]|\r?\n)"),  # in assembly
        (VARIABLE, r"(?:export +)?\$?§[ \t]*(?:=(?!=)|: )"),
    ),
    import_line=NEVER,
)
