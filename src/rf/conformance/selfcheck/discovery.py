"""The verbs that find code without its name."""

from rf.conformance.selfcheck.fixtures import call
from rf.conformance.selfcheck.lab import Lab, files
from rf.conformance.selfcheck.verdicts import expect
from rf.core.result import Json


def about(lab: Lab) -> Json:
    answer = lab.answer(call("code", "about", "totals of the carts with taxes and zebras"))
    expect("the files", files(answer), ["cart.py", "tax.py"])
    expect("meta.missing_words", answer["meta"]["missing_words"], ["zebras"])
    return answer


def project_map(lab: Lab) -> Json:
    answer = lab.answer(call("code", "map"))
    expect("meta.languages", answer["meta"]["languages"], {"Python": 4})
    expect("the files", [name for name in files(answer) if name.endswith(".py")], ["cart.py", "tax.py"])
    return answer
