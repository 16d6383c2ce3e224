"""Sources of evidence: each fits on contexts and answers with masses."""
