"""Time and memory to read all four words and train on them."""

import time

from spacy_ds_wsd.loading import component_of, new_pipeline

from ..common import four_words, peak_megabytes, run, save_metrics


def main(config: str = "default", base: str = "blank:en") -> None:
    started = time.perf_counter()
    nlp = new_pipeline(base, config)
    component_of(nlp).fit(four_words(), nlp=nlp)
    nlp.to_bytes()
    figures = {"seconds": time.perf_counter() - started, "megabytes": peak_megabytes()}
    print(f"{config} on {base}: {figures['seconds']:.0f} s, {figures['megabytes']:.0f} MB")
    save_metrics("training-cost", figures)


if __name__ == "__main__":
    run(main)
