from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term
from spacy_ds_wsd.workbench.answer_log import AnswerLog
from spacy_ds_wsd.workbench.senses import Senses


def test_renaming_moves_no_other_senses_key(tmp_path):
    terms = [Term("RA", ("RA",), (SenseEntry("air"), SenseEntry("atrium")))]
    senses = Senses(terms, [], AnswerLog(tmp_path / "labels.jsonl"))
    senses.count([("RA", ("air",)), ("RA", ("tpyo",)), ("RA", ("last",))])
    for old, new in (("air", "room air"), ("tpyo", "typo")):
        senses.put_beside("RA", old, new)
    senses.count([("RA", ("room air",)), ("RA", ("typo",)), ("RA", ("last",))])
    assert [one["label"] for one in senses.of("RA")] == [
        "air",
        "atrium",
        "typo",
        "last",
        "room air",
    ]
