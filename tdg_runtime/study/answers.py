"""What the participants answered: before the study, and after each condition."""

from collections import Counter
from statistics import fmean

from tdg_runtime.study.corpus import Corpus
from tdg_runtime.study.tables import Table


def workload(corpus: Corpus) -> Table:
    """Raw NASA-TLX, in which the overall figure is the scales' mean."""
    return Table(
        {"participant": sheet.participant, "condition": condition, "measure": scale, "value": value}
        for sheet in corpus.sheets
        for condition, ratings in sheet.workload.items()
        if ratings
        for scale, value in {"workload": fmean(ratings.values()), **ratings}.items()
    )


def opening_answers(corpus: Corpus) -> Table:
    return Table(
        {"participant": sheet.participant, "question": question, "answer": answer}
        for sheet in corpus.sheets
        for question, answer in {
            **({"Group": sheet.group} if sheet.group else {}),
            "Order of conditions": ", ".join(sheet.order),
            **sheet.answers,
        }.items()
    )


def answers_after(corpus: Corpus) -> Table:
    """A number is under `value` and a choice under `choice`, so that each column has one type."""
    return Table(
        {"participant": sheet.participant, "condition": condition, "question": question}
        | {"value": None if isinstance(answer, str) else answer}
        | {"choice": answer if isinstance(answer, str) else None}
        for sheet in corpus.sheets
        for condition, answers in sheet.after.items()
        for question, answer in answers.items()
    )


def choice_counts(after: Table) -> Table:
    columns = ("question", "condition", "choice")
    counts = Counter(tuple(row[each] for each in columns) for row in after if row["choice"])
    return Table(
        dict(zip(columns, key, strict=True), count=count) for key, count in sorted(counts.items())
    )
