"""Matrix products in bfloat16, which is three times as fast on a processor that has it."""

from functools import partial

import torch

_NATIVE = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
half_precision = partial(torch.autocast, "cpu", torch.bfloat16, enabled=_NATIVE)
