"""Explains a call or a return that breaks the calling convention."""

from ..binary.instructions import Instruction, whole_register
from ..crash.astray import unbalanced
from ..crash.data import Advice, Deed, Evidence, Finding, Related
from ..crash.line_values import read_source
from ..facts import Fact
from ..stack.depths import depths_from
from .data import Caught, Proof
from .mistake import Mistake

# The instructions that change a register without naming it last.
ALSO_CHANGE = {"ebx": ("cpuid",), "ebp": ("enter", "leave"),
               "esi": ("lods", "movs", "cmps", "outs"), "edi": ("stos", "movs", "cmps", "scas")}
ADVICE = {"WRONG_REGISTER": Advice.SAVE_REGISTER, "WRONG_DIRECTION": Advice.CLEAR_DIRECTION,
          "WRONG_X87": Advice.EMPTY_X87, "WRONG_ALIGNMENT": Advice.ALIGN,
          "POPPED_FOR_C": Advice.ONE_POPS, "WRONG_RETURN": Advice.KEEP_RETURN_ADDRESS}


def _changes(instruction: Instruction, register: str) -> bool:
    operation = instruction.operation.split()[-1]
    if operation.startswith(ALSO_CHANGE[register]) and operation != "movsx":
        return True
    changed = instruction.operands if operation == "xchg" else instruction.operands[-1:]
    return (not instruction.only_reads
            and not operation.startswith(("call", "j", "mul", "div", "idiv"))
            and register in map(whole_register, changed))


def broken_convention(mistake: Mistake) -> Finding:
    """The stack cannot be trusted, so the backtrace is only the instruction and the call."""
    image, pc = mistake.snapshot.files.executable, mistake["pc"]
    assert image
    start = (mistake.address if mistake["call"] else 0) or image.function_start(pc) or pc
    pcs = [pc, *filter(None, [mistake["call"]])]
    finding = _account(mistake, sorted(depths_from(image, start)))
    if mistake.kind == "WRONG_ESP" and (bad := unbalanced(image, start, [])):
        if bad.finding.deed.kind == Deed.POPPED_TWICE:
            finding, pcs = mistake.finding(bad.finding.deed, Fact(
                Proof.POPPED_TWICE, size=bad.finding.evidence[0]["size"])), bad.pcs
    finding.advice = [ADVICE[mistake.kind]] if mistake.kind in ADVICE else []

    seen = mistake.seen
    seen.sites = [site for site in map(mistake.tracer.site_at, pcs) if site.is_own]
    if seen.sites and pcs[0] == pc and mistake["call"] and mistake.address:
        seen.sites[0].function = image.function_name(start)  # not a label within it
    seen.is_complete = bool(seen.sites) and seen.sites[-1].function in ("main", "_start")
    if line := image.line_at(pcs[0]):
        read_source(seen, line.file.path, line.number)
    return finding


def _account(mistake: Mistake, instructions: list[Instruction]) -> Finding:
    was, now, kind = mistake["left"], mistake["right"], mistake.kind
    culprits: list[Instruction] = []
    what = mistake.text("type") if kind == "WRONG_REGISTER" else "direction"
    if kind == "WRONG_REGISTER":
        finding = mistake.finding(Fact(Caught.REGISTER, register=what),
                                  Fact(Proof.BOTH_VALUES, register=what, was=was, now=now))
        culprits = [each for each in instructions if _changes(each, what)]
        # A pop that is meant to restore it has taken the wrong word.
        culprits = [each for each in culprits if each.operation in ("pop", "leave")] or culprits
    elif kind == "WRONG_DIRECTION":
        finding = mistake.finding(None, Fact(Proof.DIRECTION))
        culprits = [each for each in instructions if each.operation == "std"]
    else:
        finding = mistake.finding(None, {
            "WRONG_ESP": Fact(Proof.ESP, was=was, now=now, excess=was - now),
            "WRONG_RETURN": Fact(Evidence.RETURNED_TO, to=now),
            "WRONG_X87": Fact(Proof.X87, count=was, is_return=bool(now)),
            "WRONG_ALIGNMENT": Fact(Proof.ALIGNMENT, esp=now),
        }.get(kind, Fact(Proof.POPPED_TWICE, size=was)))
    earlier = [each for each in culprits if each.address < mistake["pc"]] or culprits
    finding.related = [(Fact(Related.CHANGED, what=what, is_only=len(earlier) == 1),
                        mistake.tracer.site_at(each.address)) for each in earlier[-1:]]
    return finding
