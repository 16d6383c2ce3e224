"""Tagging many files on Ray Data. Workers read and write the files; Ray deals out their names."""

import logging
import pickle
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..corpora.options import ReadOptions
from ..errors import WsdError
from .fingerprint import fingerprint_of
from .places import Place
from .ray_session import ray_session
from .shard_tagger import ShardTagger
from .shards import DRAFTS, Result, Shard, protect_inputs
from .streaming import PipelineSpec


def tag_shards(
    shards: Sequence[Shard],
    spec: PipelineSpec,
    options: ReadOptions,
    *,
    workers: int | None = None,
    address: str | None = None,
) -> Generator[Result, None, None]:
    """Each shard's result, as it comes. Ray starts only if there is something left to do."""
    spec = replace(spec, model=_absolute(spec.model), base=_absolute(spec.base))
    folders = [one for one in (spec.model, spec.base) if one and Path(one).is_dir()]
    protect_inputs(shards, [Place.of(one) for one in folders])
    fingerprint = fingerprint_of(spec, options)
    earlier = {shard: shard.finished(fingerprint) for shard in shards}
    waiting = [shard for shard in shards if earlier[shard] is None]
    for shard in waiting:
        shard.check_replaceable()
    yield from filter(None, earlier.values())
    try:
        _clear_drafts(shards)
        if waiting:
            with ray_session(address, workers) as ray:
                yield from _run(ray, waiting, (spec, options, fingerprint), workers)
    finally:
        _clear_drafts(shards)


class _Actor(ShardTagger):
    """Ray Data's rows hold plain values only."""

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:  # type: ignore[override]
        return {"result": pickle.dumps(super().__call__(pickle.loads(row["shard"])))}


def _run(
    ray: Any, shards: Sequence[Shard], arguments: tuple[Any, ...], workers: int | None
) -> Iterator[Result]:
    from ray import data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    rows = [{"shard": pickle.dumps(shard)} for shard in shards]
    names = data.from_items(rows, override_num_blocks=len(rows))
    names.context.enable_progress_bars = False
    # These would take a long file for a hung task, and ask the dashboard about it.
    names.context.issue_detectors_config.detectors = []
    cpus = max(int(ray.cluster_resources().get("CPU", 0)), 1)
    pool = data.ActorPoolStrategy(
        size=min(workers or cpus, cpus, len(shards)), max_tasks_in_flight_per_actor=1
    )
    # Ray Data restarts a worker that dies, and gives it its file again.
    results = names.map(_Actor, fn_constructor_args=arguments, compute=pool, num_cpus=1)  # type: ignore[arg-type]
    try:
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
            yield from map(pickle.loads, batch["result"])  # type: ignore[index]
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise WsdError(f"Ray stopped: {cause}\nFinished files are kept. Run again.") from error


def _absolute(name: str | Path | None) -> str | Path | None:
    """A cluster's workers have another working folder."""
    return Path(name).resolve() if name and Path(name).is_dir() else name


def _clear_drafts(shards: Sequence[Shard]) -> None:
    """The folder itself stays if it holds files that are not ours."""
    for drafts in {shard.folder / DRAFTS for shard in shards}:
        with suppress(OSError):
            names = dict(drafts.contents())
            for shard in shards:
                if shard.name in names and not names[shard.name].is_file:
                    shard.drafts.remove()
            if not any(info.is_file for _, info in drafts.contents()):
                drafts.remove()
