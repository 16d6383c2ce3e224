"""What a run has asked, and what that cost."""

from collections import Counter
from dataclasses import dataclass, field

OVER_LIMIT, NOT_OFFERED = "over the limit", "not among the senses"
NOT_SENT = "not sent, as the server was failing"


@dataclass
class Usage:
    """questions: those that were sent. unanswered: by cause. The quiz adds only its tokens."""

    questions: int = 0
    cached: int = 0
    tokens: int = 0
    unanswered: Counter[str] = field(default_factory=Counter)

    @property
    def failures(self) -> str:
        causes = ", ".join(f"{n:,} {cause}" for cause, n in self.unanswered.most_common() if n)
        return causes and f"{self.unanswered.total():,} question(s) got no answer: {causes}."

    def __str__(self) -> str:
        cost = f"{self.tokens:,} token(s); {self.cached:,} more answer(s) came from the cache"
        return f"Asked {self.questions:,} question(s), for {cost}. {self.failures}".strip()
