"""ELMo, against AllenNLP's tiny model and its reference outputs."""

import json
import shutil

import h5py
import numpy as np
import pytest
import torch

from deadpan import InputError
from deadpan.baselines.elmo import Elmo
from deadpan.corpora.sources import data_folder

FIXTURE = data_folder() / "elmo-fixture"
needs_fixture = pytest.mark.skipif(not FIXTURE.is_dir(), reason="DEADPAN_DATA holds no elmo-fixture")


@needs_fixture
def test_the_top_layer_equals_the_reference():
    # The references carry state from one sentence to the next, so only each stream's first can match.
    streams = json.loads((FIXTURE / "sentences.json").read_text())
    for number, vectors in enumerate(Elmo(FIXTURE).read([stream[0].split() for stream in streams])):
        with h5py.File(FIXTURE / f"lm_embeddings_{number}.hdf5") as file:
            np.testing.assert_allclose(vectors[1:-1, -1], np.concatenate(file["0"][()], axis=-1), atol=1e-5)


@needs_fixture
def test_a_text_reads_the_same_alone_and_among_others():
    elmo, texts = Elmo(FIXTURE), [["Oh", "great"], [], ["é" * 200, "🙄", "a", "b", "c"]]
    for text, vectors in zip(texts, elmo.read(texts), strict=True):
        assert vectors.shape == (len(text) + 2, 3, 32)
        torch.testing.assert_close(vectors, elmo.read([text])[0], atol=1e-5, rtol=0)


@needs_fixture
def test_weights_that_were_cut_short_are_refused(tmp_path):
    shutil.copyfile(FIXTURE / "options.json", tmp_path / "options.json")
    (tmp_path / "weights.hdf5").write_bytes((FIXTURE / "lm_weights.hdf5").read_bytes()[:9000])
    with pytest.raises(InputError, match="does not hold an ELMo model"):
        Elmo(tmp_path)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="must hold one ELMo model"):
        Elmo(tmp_path)
