import numpy as np
import pytest

from deadpan.corpora.examples import Example
from deadpan.detector.prevalence import ErrorRates, Kind, estimate_share, measure_kinds

CUTS = [-3, -2, -1, 0, 1, 2]
# The mean logit of each source's sincere and sarcastic texts.
SOURCES = {"forum": (-1.0, 1.0), "help desk": (-4.0, 1.0)}


def draw(chance, source, share, rows):
    truth = chance.random(rows) < share
    examples = [Example("a text", int(label)) for label in truth]
    return examples, chance.normal(np.array(SOURCES[source])[truth.astype(int)], 1.2)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("share", [0, 0.03, 0.4, 0.9])
def test_the_interval_holds_the_true_share_where_the_share_flagged_is_off(source, share):
    chance, estimates = np.random.default_rng(0), []
    for _ in range(20):
        kinds = [
            kind for name in SOURCES for kind in measure_kinds(name, *draw(chance, name, 0.5, 1500), CUTS)
        ]
        _, logits = draw(chance, source, share, 3000)
        estimates.append(
            estimate_share(ErrorRates(CUTS, kinds), 3000, [(logits >= cut).sum() for cut in CUTS], 6)
        )
    assert sum(low <= share <= high for _, low, high in estimates) >= 18
    assert np.mean([estimate.share for estimate in estimates]) == pytest.approx(share, abs=0.02)
    assert np.mean([high - low for _, low, high in estimates]) < 0.2


@pytest.mark.parametrize("false_alarms", range(6, 12))
def test_a_few_validation_rows_do_not_decide_whether_a_source_counts(false_alarms):
    kinds = [
        Kind("forum", False, 1500, [1050, 530, 250], 60),
        Kind("forum", True, 1500, [1400, 1170, 890], 60),
        Kind("reviews", False, 75, [false_alarms, 1, 1], 1300),
        Kind("reviews", True, 38, [27, 17, 4], 1300),
    ]
    flagged = 2000 * (0.7 * kinds[2].rates + 0.3 * kinds[3].rates)
    estimate = estimate_share(ErrorRates([-1, 0, 1], kinds), 2000, flagged.round(), 1300)
    assert estimate.share == pytest.approx(0.3, abs=0.01)
