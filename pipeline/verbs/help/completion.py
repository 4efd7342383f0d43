"""Tab completion of verbs, keys and choices, asked for as in Hydra: -sc install=bash."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...config.choices.catalog import Catalog
from ...formats.values import flag
from ...rules import InputError
from ..parser import Parser
from ..verb import Verb
from .usage import topics

# Both scripts ask the program itself, and leave the names of files to the shell. They answer for
# `python` only on a line that has "-m pipeline".
_INSTALL = {
    "bash": r"""
_bingo_sweep_complete() {
    local line=${COMP_LINE:0:COMP_POINT} program=("$1") word
    COMPREPLY=()
    if [[ $1 == *python* ]]; then
        [[ $line == *" -m pipeline "* ]] || return 0
        program+=(-m pipeline)
    fi
    while IFS= read -r word; do
        [[ $COMP_WORDBREAKS == *=* && ${line##* } == *=* ]] && word=${word#*=}
        [[ $word ]] && COMPREPLY+=("$word")
    done < <(COMP_LINE=$line "${program[@]}" -sc query=bash 2>/dev/null)
    [[ ${COMPREPLY[0]} == *= ]] && compopt -o nospace 2>/dev/null
    return 0
}
complete -o default -F _bingo_sweep_complete PROGRAMS
""",
    "zsh": r"""
_bingo_sweep_complete() {
    local line="${words[1,CURRENT]}" program=("${words[1]}") found
    if [[ ${words[1]} == *python* ]]; then
        [[ $line == *" -m pipeline "* ]] || { _python; return }
        program+=(-m pipeline)
    fi
    found=(${(f)"$(COMP_LINE=$line "${program[@]}" -sc query=zsh 2>/dev/null)"})
    compadd -Q -S '' -- "${found[@]}" || { compset -P '*[=,]'; _files }
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _bingo_sweep_complete PROGRAMS
""",
}
_UNINSTALL = {"bash": "complete -r PROGRAMS", "zsh": "compdef -d PROGRAMS"}
_PROGRAMS = "bingo-sweep python python3"
_PROGRAM = re.compile(r"^(.* -m pipeline|\S*) +")
_FOLDER = re.compile(r" (?:--config-dir|-cd|--config-path|-cp)[ =]+(\S+)")
_NEEDS_NO_QUOTES = re.compile(r"[\w.+-]+")


def shell_completion(words: Sequence[str], verbs: Mapping[str, Verb]) -> str:
    """The script for install=SHELL or uninstall=SHELL, or the answer to such a script's query."""
    action, _, shell = " ".join(words).partition("=")
    if shell not in _INSTALL or action not in ("install", "uninstall", "query"):
        raise InputError("--shell-completion takes install=bash or install=zsh, or uninstall=")
    if action == "query":
        return "\n".join(completions(os.environ.get("COMP_LINE", ""), verbs))
    script = (_INSTALL if action == "install" else _UNINSTALL)[shell]
    return script.strip().replace("PROGRAMS", _PROGRAMS)


def completions(line: str, verbs: Mapping[str, Verb]) -> list[str]:
    """What the last word of a command line may become."""
    words = _PROGRAM.sub("", line).split(" ")
    *_, before, word = ["", *words]
    verb = verbs.get(words[0] if len(words) > 1 else "") or next(iter(verbs.values()))
    table, flags = verb.table(), Parser(verb).flags
    folder = _FOLDER.search(line)
    user_folder = Path(os.path.expanduser(folder[1])) if folder else None
    catalog = Catalog(user_folder if user_folder and os.path.isdir(user_folder) else None)

    if before in ("--config-name", "-cn"):
        candidates = [name for name in catalog.files(".") if _NEEDS_NO_QUOTES.fullmatch(name)]
    elif before in flags and flags[before].nargs is None:  # the shell offers the names of files
        candidates = list(flags[before].choices or ())
    elif word.startswith("-"):
        candidates = ["--help", *{flags[name].option_strings[0] for name in flags if "-" in name}]
        candidates.sort()
    elif not verb.takes_keys:
        candidates = topics(verbs) if "topic" in flags else []
    elif "=" not in word:
        sign = word[:1] if word.startswith(("+", "~")) else ""
        names = [
            name
            for name in table.taken
            if "." in word or "." not in name or name.startswith(f"{word}.")
        ]
        groups = sorted(catalog.user_folder.iterdir()) if catalog.user_folder else []
        names += [group.name for group in groups if catalog.files(group.name)]
        candidates = [f"{sign}{name}=" for name in names if _NEEDS_NO_QUOTES.fullmatch(name)]
        candidates += verbs if len(words) == 1 else ()
        candidates += table[verb.files].words if verb.files and len(words) == 2 else ()
    else:
        name = word.partition("=")[0].lstrip("+~")
        values = [*catalog.files(name)]
        if name == "zip":
            values += [key for key in table.taken if table[key].role == "swept"]
        elif name in table:
            values += ("true", "false") if table[name].parse is flag else table[name].words
        start = word[: max(word.rfind(","), word.find("=")) + 1]
        candidates = [start + value for value in values if _NEEDS_NO_QUOTES.fullmatch(value)]
    return [each for each in dict.fromkeys(candidates) if each.startswith(word)]
