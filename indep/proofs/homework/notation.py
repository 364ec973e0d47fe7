"""What students type, respelled as the language and the exercise have it."""

import re
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from functools import partial
from unicodedata import normalize

from indep.kernel.core.language import Equation, events_in, free_names
from indep.proofs.homework.formulas import CHANCE
from indep.text.printing.printer import write_claim
from indep.text.proof_files.exercises import Exercise

_LOWERED_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_NUMBERED = re.compile(
    r"(?<![\\a-zA-Z0-9])(?P<stem>[a-zA-Z]+)(?:_?\d+|_\{\d+\}|[₀-₉]+)(?![a-zA-Z0-9])"
)
_PRODUCT = re.compile(
    r"(?:\\?prod|[∏Π])_(?:\{?(?P<index>[ijk])(?: ?= ?(?P<first>\d)\}?\^\{?(?P<last>\d))?\}?) ?"
    + CHANCE.pattern
)
_RANGE = re.compile(r"\b(?P<stem>[a-zA-Z])_\{(?P<first>\d):(?P<last>\d)\}")
_INDEXED = re.compile(
    r"(?<![\\a-zA-Z])(?P<stem>[a-zA-Z])_(?:(?P<bare>[i-n])\b|\{(?P<braced>[i-n])\})"
)
_OVER_INDICES = re.compile(
    r"(?P<sign>sum|[Σ∑])_(?:(?P<bare>[i-n])\b|\{(?P<braced>[i-n](?:, ?[i-n])*)(?: ?= ?1)?\})"
    r"(?:\^(?:[a-zA-Z]|\{[a-zA-Z]\}))?"
)
_PRIMED = re.compile(r"(?<![a-zA-Z])[A-Z](?=['′](?![a-z]))")
_CAPITAL = re.compile(r"(?<![\\a-zA-Z])(?<!\\mathbb\{)[A-Z](?![\w(\[])")
_LOWER_CASE = re.compile(r"(?<![\\\w])[a-z](?:_?\d+)?(?![\w(])")

_VARIABLE = r"[^\W\d_](?:_?\d+)?'?"
_VARIABLES = rf"{_VARIABLE}(?:(?: ?, ?| and ){_VARIABLE}){{0,20}}"
_SUM = r"(?:(?<![\\\w])(?:sum|Sum|SUM)|[Σ∑])"
_SUMMAND = r"(?= {0,3}(?:(?:[Ppfg]|Pr) ?[(\[]|[(\[{Σ∑]|(?i:sum)))"
_SUMS = [
    re.compile(pattern + _SUMMAND)
    for pattern in (
        rf"{_SUM} over (?:all )?(?P<over>{_VARIABLES}) of",
        rf"(?:(?<=[=)*/}}] )|(?<=[(\[])){_SUM} over (?:all )?(?P<over>{_VARIABLES})",
        rf"{_SUM}_?[(\[{{](?:over )?(?P<over>{_VARIABLES})[)\]}}]",
        rf"(?:{_SUM}_|[Σ∑] ?)(?P<over>{_VARIABLE}(?:,{_VARIABLE}){{0,20}})(?= )",
        r"[Σ∑](?P<over>[a-oq-zA-OQ-Z]\d?)(?=[PpΣ∑]|sum_)",
    )
]
_OVER_A_SET = re.compile(
    r"(?<=_\{)(?P<name>[\w']+) ?(?:\\in|∈| in) ?(?:\\?\{(?P<states>\d(?:, ?\d)+)\\?\}"
    r"|(?:\\math(?:cal|scr) ?|\\Omega ?_)\{?\w\}?(?:_\w)?|[A-Z]\w?"
    r"|(?:\\(?:text|mathrm|operatorname)\{)?(?i:val|dom|range|supp)\}?\(\w+\)) ?\}"
)

_OPERAND = r"(?= +(?:[\d(\[]|\.\d|(?:Pr?|p|\\mathbb\{P\}) ?\(|\\(?:sum|d?frac|Pr)|sum_))"
_SIGNS = [
    (re.compile(pattern), sign)
    for pattern, sign in {
        r"(?<![\w)])\*\*([^*]+)\*\*": r"\1",
        r"= *(?:\.\.\.|…|\\[lc]?dots|[(\[]\d[)\]] ?/ ?[(\[]\d[)\]]) *(?==)": "",
        r"(?<=\) )\.(?= Pr?\(| p\()": "*",
        r"(?<=[A-Z\d)] )indep\.?(?: of)?(?= [A-Z(])": "⊥",
        r"\\(?:tilde|hat) ?(?:\{([a-z])\}|([a-z])\b)(?!\()": r"\1\2'",
        r"^ *(?:≜|\\triangleq)": "=",
        r"│": "|",
        r"(?<= )=\([a-z]\)(?= )": "=",  # with a fact's label on it
        r"(?<= [÷/] )(\d+/\d+)(?![\d.])": r"(\1)",
        r"(?<=_\{)(\w)(?:[ :,]|\\[,;:]|\\colon)+(?:\\?Pr|[Pp])\([^()]*\) ?> ?0 ?\}": r"\1}",
        r"(?<== )(?:the )?([lr])(?:eft|ight)(?:[- ]hand)? side\b": r"\1hs",
        r"(?<=[( ])b/c(?= [^\W\d])": "because",
        r"^ *>(?= +[A-Za-z][a-z]{2,} )": " ",  # a quoted line
        r"(?<=[\d)] )(?:\.{3,}|…)(?= +[a-zA-Z]{2})": ";",
        rf"(\b(?i:so|then|hence|thus|therefore),? P\([^()]*\)) is{_OPERAND}": r"\1 =",
        r"(?<=\) ) *\|(?= [a-zA-Z][a-z]{3})": ";",
        r"\((?:to )?\d ?(?:s\.? ?f|d\.? ?p|sig\.? figs?)\.?\)": "",
        r"[✓✔☐`]|\\checkmark\b|= *\?+|(?<=sum_\{)\\text\{ ?all ?\}": "",
        # As it is spaced, a / bc is a over both, and 1/b c is c over b.
        r"(?<= / )((?:(?:Pr?|p)\([^()]*\)){2,})(?= *(?:$|[=.,]|  ))": r"(\1)",
        r"(?<=[=(] )(1 ?/ ?(?:[A-Z]|(?:Pr?|p)\([^()]*\)))(?= (?:[^\W\d]+[(_]|[Σ∑]))": r"(\1)",
        rf"(?<=[\d%)\]] )(?:x|times){_OPERAND}|(?<=\.\d)x(?=[\d.])|(?<=\.\d\d)x(?=[\d.])": "*",
        rf"(?<=[\d)\]] )plus{_OPERAND}": "+",
        rf"(?<=[\d)\]] )minus{_OPERAND}": "-",
        rf"(?<=[\d)\]] )divided by{_OPERAND}": "/",
        rf"(?<=[)\]]) {{1,3}}(?:equals|is equal to|==){_OPERAND}": " =",
        r"(?:= ?~|~=|(?<=[\d)}] )(?:~|\\sim)|[≃≅≐]|\\(?:simeq|cong|doteq))(?= ?\d*\.?\d)": "≈",
        r"(?<=[(|,&∩∧]) ?(?:~|!|no |\\sim ) ?(?=[A-Z])|(?<=and) [~!](?=[A-Z])": " ¬",
        r"(?<=\S  ) *(?:%|--|\.\.\.|<-+|←)(?= +(?:[^\W\d]|\(\w\)))": ";",
        r"(?<=\) )(?:--|<-+|←)(?= [a-z]{2})": ";",
        r"^ *(?:-+>|→)|={2,}>|-{2,}>": " ⇒",
        r"\\xRightarrow(?:\{(?:[^{}]|\{[^{}]*\})*\})?": "⇒",
    }.items()
]
_SIDE = r"(?:\\(?:text|mathrm) ?\{([LR])HS\}|\b([LR])\.?H\.?S\b\.?)"
_SIDES = re.compile(rf"{_SIDE}(?= *&?=)|(?<==) *{_SIDE}|^ *{_SIDE} *$", re.IGNORECASE)
_IS_A_SIDE = re.compile(rf"(?<=[)}}\]]) *= *{_SIDE}", re.IGNORECASE)

_STYLED = re.compile("[\U0001d400-\U0001d7ffℎℙ]")  # as a word processor sets mathematics
_VULGAR = re.compile(r"(?<!\d)[¼-¾⅐-⅞]")
_RECURRING = re.compile(r"\b0\.(?P<once>\d{0,9})\\(?:overline|bar|dot) ?\{(?P<again>\d{1,9})\}")
_CUT_SHORT = re.compile(r"(?P<digits>\b0\.0{0,9}[1-9]\d{1,20}) ?(?:\.\.\.|…|\\[lc]?dots\b)")
_DECIMAL_FIRST = re.compile(
    r"(?P<decimal>(?:[=≈]|\\approx) *(?P<digits>\d{0,9}\.\d{1,20})) *(?P<sign>[=≈]|\\approx)"
    r" *(?P<fraction>\d+ ?/ ?\d+|\\[dt]?frac ?(?:\{\d+\}|\d){2})(?=[ .]*$)"
)
_DECIMAL_COMMA = re.compile(r"(?<![\w,.{\[])0(?:,|\{,\})(?P<digits>\d+)(?![\d,])")

_AT_STATE = re.compile(
    r"\b(?P<name>[A-Z][a-z]*)_(?:(?P<bare>\d+)|\{(?P<braced>\d+)\})(?= *(?:[,|)\]∩]|\\(?:mid|cap)))"
)

_CONJUNCTION = re.compile(r"(\||\\mid\b)|,|[∩∧&]|\band\b|\\(?:cap|wedge|land)\b")
_LITERAL = re.compile(
    r" *(?P<before>(?:[¬~!]|not |\\(?:neg|lnot|sim|bar|overline)\b) *)?\{?(?P<name>[^\Wᶜ]+)\}? *"
    r"(?P<after>'|ᶜ|\^\{?(?:\\\w+ ?\{)?(?:[cC]|\\complement) ?\}*)?"
    r"(?: *= *(?:\\\w+\{)?(?P<truth>(?i:true|false|t|f|yes|no))\}?)? *"
)


def variables_of(exercise: Exercise) -> set[str]:
    claims = [exercise.task.goal, *(entry.claim for entry in exercise.script.entries)]
    names = {name for claim in claims for name, _ in events_in(claim)}
    return names | set(exercise.script.setting.declared)


def names_in(exercise: Exercise) -> set[str]:
    """Its variables and functions, in lower case."""
    names = *variables_of(exercise), *exercise.script.setting.functions
    return {name.casefold() for name in names}


def without_subscript(name: str) -> str:
    """X_1, X_{1} and X₁ are X1."""
    return re.sub(r"[_{}]", "", name).translate(_LOWERED_DIGITS)


class Notation:
    """Some habits show only in the whole `submission`."""

    def __init__(self, exercise: Exercise, submission: str) -> None:
        self.variables, self.goal = variables_of(exercise), exercise.task.goal
        self.names = self.variables | set(exercise.script.setting.functions)
        claims = [self.goal, *(entry.claim for entry in exercise.script.entries)]
        self.named_states = {event for claim in claims for event in events_in(claim)}
        declared = {} if free_names(self.goal) else exercise.script.setting.declared
        self.events = {n.casefold(): n for n, states in declared.items() if states == ("0", "1")}
        literals = (self._literals(chance["events"]) for chance in CHANCE.finditer(submission))
        self.has_complements = any(state == "0" for listed in literals for _, state, _ in listed)
        self.indexed = {} if exercise.script.setting.sizes else self._indexed_in(submission)
        after_comma = (number["digits"] for number in _DECIMAL_COMMA.finditer(submission))
        has_point = re.search(r"\b0\.\d", submission)
        self.has_decimal_comma = not has_point and any(
            int(digits[:9]) > 2 for digits in after_comma
        )

    def respelled(self, text: str) -> str:
        """A line of words and mathematics, or one formula."""
        text = _STYLED.sub(lambda letter: normalize("NFKC", letter[0]), text)
        text = _NUMBERED.sub(self._numbered, _PRODUCT.sub(self._multiplied_out, text))
        text = CHANCE.sub(lambda chance: _AT_STATE.sub(self._at_state, chance[0]), text)
        text = _OVER_INDICES.sub(self._over_variables, _INDEXED.sub(self._without_index, text))
        if self.has_decimal_comma:
            text = _DECIMAL_COMMA.sub(r"0.\g<digits>", text)
        for pattern in _SUMS:
            text = pattern.sub(_with_underscore, text)
        text = _VULGAR.sub(lambda sign: f"({normalize('NFKC', sign[0]).replace('⁄', '/')})", text)
        text = _PRIMED.sub(self._second_state, _RANGE.sub(self._listed, text))
        for pattern, sign in _SIGNS:
            text = pattern.sub(sign, text)
        text = _CUT_SHORT.sub(_rounded, _RECURRING.sub(_as_fraction, text))
        text = _OVER_A_SET.sub(_over_states, _DECIMAL_FIRST.sub(self._joined_in_order, text))
        if not isinstance(self.goal, Equation):  # then it is not plain what its sides are
            return _IS_A_SIDE.sub("", text)
        return _SIDES.sub(partial(_side_of, self.goal), text)

    def _indexed_in(self, submission: str) -> dict[str, str]:
        """The letter of each index. x_i is a state of X, if i and x go with nothing else."""
        pairs = {
            (use["bare"] or use["braced"], use["stem"])
            for use in _INDEXED.finditer(submission)
            if use["stem"].upper() in self.variables
        }
        is_paired = len(pairs) == len(dict(pairs)) == len({stem for _, stem in pairs})
        return dict(pairs) if is_paired else {}

    def _without_index(self, use: re.Match[str]) -> str:
        return (
            use["stem"] if self.indexed.get(use["bare"] or use["braced"]) == use["stem"] else use[0]
        )

    def _over_variables(self, summation: re.Match[str]) -> str:
        indices = re.findall(r"\w", summation["bare"] or summation["braced"])
        if not self.indexed.keys() >= set(indices):
            return summation[0]
        return f"{summation['sign']}_{{{','.join(self.indexed[index] for index in indices)}}}"

    def _multiplied_out(self, product: re.Match[str]) -> str:
        """The language puts an index in X_i, but knows no X1 for it."""
        indexed = re.compile(rf"([a-zA-Z])_?(?:{product['index']}\b|\{{{product['index']}\}})")
        stems = tuple(stem.upper() for stem in indexed.findall(product["events"]))
        numbers = sorted(n[1:] for n in self.variables if n[:1] in stems and n[1:].isdecimal())
        if product["first"]:
            numbers = [
                n for n in numbers if int(product["first"]) <= int(n) <= int(product["last"])
            ]
        factors = (indexed.sub(rf"\g<1>{number}", product["events"]) for number in numbers)
        return " ".join(f"P({events})" for events in factors) or product[0]

    def fraction_first(self, links: str) -> tuple[str, str] | None:
        """In = 0.67 = 2/3 the fraction is the exact side. In ≈ 0.02 ≈ 1/50 it is not."""
        sides = _DECIMAL_FIRST.fullmatch(links)
        numbers = re.findall(r"\d+", sides["fraction"]) if sides else []
        if not sides or len(numbers) != 2 or len(links) > 100:
            return None
        is_equal = Fraction(sides["digits"]) * int(numbers[1]) == int(numbers[0])
        is_goal = write_claim(self.goal).endswith("= " + " / ".join(numbers))
        is_exact = not is_equal and (sides["sign"] == "=" or is_goal)
        return (f"= {sides['fraction']}", sides["decimal"]) if is_exact else None

    def _joined_in_order(self, links: re.Match[str]) -> str:
        return " ".join(self.fraction_first(links[0]) or [links[0]])

    def _second_state(self, name: re.Match[str]) -> str:
        is_variable = name[0] in self.variables and name[0].casefold() not in self.events
        return name[0].lower() if is_variable else name[0]

    def _listed(self, span: re.Match[str]) -> str:
        numbers = range(int(span["first"]), int(span["last"]) + 1)
        names = [f"{span['stem']}{number}" for number in numbers]
        return ",".join(names) if names and names[0].upper() in self.variables else span[0]

    def with_whole_names(self, formula: str) -> str:
        """R is Rain, if nothing else in the exercise begins so."""

        def in_full(initial: re.Match[str]) -> str:
            fitting = [name for name in self.names if name.startswith(initial[0])]
            return fitting[0] if len(fitting) == 1 and fitting[0].isalpha() else initial[0]

        return _CAPITAL.sub(in_full, formula)

    def _numbered(self, written: re.Match[str]) -> str:
        """Its letters keep their case, since x_1 is a state of X_1."""
        wanted = without_subscript(written[0]).casefold()
        alike = [name for name in self.variables if without_subscript(name).casefold() == wanted]
        return written["stem"] + alike[0][len(written["stem"]) :] if len(alike) == 1 else written[0]

    def _at_state(self, written: re.Match[str]) -> str:
        """M_1 is the event M=1, if the exercise names that state and has no variable M_1."""
        name, state = written["name"], written["bare"] or written["braced"]
        is_event = (name, state) in self.named_states and f"{name}_{state}" not in self.variables
        return f"{name}={state}" if is_event else written[0]

    def with_variables(self, independence: str) -> str:
        """Who writes p(x, y) for P(X, Y) also writes x ⊥ y."""

        def spelled(name: re.Match[str]) -> str:
            is_other_case = name[0] not in self.variables and name[0].upper() in self.variables
            return name[0].upper() if is_other_case else name[0]

        return _LOWER_CASE.sub(spelled, independence)

    def with_events(self, formula: str) -> str:
        """Who writes ¬D, d' or D=false for D=0 writes D for D=1, unless a sum ranges over it."""
        if not self.has_complements or re.search(r"sum|[Σ∑]", formula):
            return formula

        def stated(chance: re.Match[str]) -> str:
            literals = self._literals(chance["events"])
            events = "".join(f"{name}={state}{sign}" for name, state, sign in literals)
            return f"P({events})" if events else chance[0]

        return CHANCE.sub(stated, formula)

    def _literals(self, events: str) -> list[tuple[str, str, str]]:
        """Each event's name and state, and the sign after it. None unless that is all there is."""
        parts, literals = _CONJUNCTION.split(events), []
        signs = [" | " if bar else ", " for bar in parts[1::2]]
        for part, sign in zip(parts[::2], [*signs, ""], strict=True):
            literal = _LITERAL.fullmatch(part)
            if literal is None or literal["name"].casefold() not in self.events:
                return []
            is_false = literal["truth"] and literal["truth"][0] in "fFnN"
            denials = sum(map(bool, (literal["before"], literal["after"], is_false)))
            literals.append((self.events[literal["name"].casefold()], str(1 - denials % 2), sign))
        return literals


def _side_of(goal: Equation, written: re.Match[str]) -> str:
    is_left = "".join(filter(None, written.groups())).upper() == "L"
    return f" {write_claim(goal.left if is_left else goal.right)}"


def _with_underscore(summation: re.Match[str]) -> str:
    over = re.sub(" and |, ?", ",", summation["over"])
    is_glued = summation.string[: summation.start()][-1:].isalnum()
    return f"{' ' if is_glued else ''}sum_{{{over}}}"


def _over_states(written: re.Match[str]) -> str:
    states = sorted(map(int, written["states"].split(","))) if written["states"] else []
    if not states:
        return f"{written['name']}}}"
    is_range = states == list(range(states[0], states[-1] + 1))
    return f"{written['name']}={states[0]}}}^{{{states[-1]}}}" if is_range else written[0]


def _as_fraction(decimal: re.Match[str]) -> str:
    once, again = decimal["once"], decimal["again"]
    return f"{int(once + again) - int(once or 0)}/{'9' * len(again)}{'0' * len(once)}"


def _rounded(decimal: re.Match[str]) -> str:
    """Whatever digits follow, all round alike to one digit fewer."""
    digits = len(decimal["digits"].lstrip("0.")) - 1
    return f"{Context(digits, ROUND_HALF_UP).create_decimal(decimal['digits']):f}"
