"""Results in the JUnit XML that CI services read."""

import re
from collections import Counter
from dataclasses import dataclass
from xml.etree import ElementTree

_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Result:
    file: str
    name: str
    outcome: str  # "passed", or JUnit's "failure", "error" or "skipped"
    details: str = ""
    seconds: float = 0
    exit_code: int = 0


def junit_xml(results: list[Result]) -> bytes:
    counts = Counter(result.outcome for result in results)
    totals = {
        "name": "zxemu",
        "tests": str(len(results)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped=str(counts["skipped"]))
    for result in results:
        file, name, details = (
            _NOT_IN_XML.sub("?", text) for text in (result.file, result.name, result.details)
        )
        case = ElementTree.SubElement(
            suite, "testcase", classname=file, name=name, time=f"{result.seconds:.3f}"
        )
        if result.outcome != "passed":
            summary = details.partition("\n")[0]
            ElementTree.SubElement(case, result.outcome, message=summary).text = details
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True)) + b"\n"
