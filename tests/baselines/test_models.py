import pytest
import torch

from deadpan.baselines.embeddings import from_encoder, from_word_vectors
from deadpan.baselines.networks import BiLstm, Cnn
from deadpan.baselines.svm import counted_features
from deadpan.baselines.words import word_tokenizer
from deadpan.detector.tokens import Tokeniser

TEXTS = ["oh great", "", "sadly the train is late today at work", "it rains"]


def batch_for(embeddings):
    tokeniser = Tokeniser(embeddings.tokenizer_json, [], 32)
    return [tokeniser.frame(ids, []) for ids in tokeniser.pieces(TEXTS)]


def test_words_keep_emoticons_and_runs_of_punctuation():
    text = "Don't you just LOVE it?!... :-) <3 (see:Paris) 🙄"
    tokenizer_json, words = word_tokenizer([text])
    [ids] = Tokeniser(tokenizer_json, [], 64).pieces([text])
    assert " ".join(words[id_] for id_ in ids) == "Don't you just LOVE it ?!... :-) <3 ( see : Paris ) 🙄"


@pytest.mark.parametrize("kind", [BiLstm, Cnn])
@pytest.mark.parametrize("source", ["vectors", "encoder"])
def test_a_text_scores_the_same_alone_and_among_others(kind, source, encoders):
    read, name = (from_word_vectors, "random") if source == "vectors" else (from_encoder, encoders["bert"])
    embeddings = read(name, TEXTS, "cpu")
    network, batch = kind(embeddings).eval(), batch_for(embeddings)
    torch.testing.assert_close(network(batch), torch.cat([network([tokens]) for tokens in batch]))
    assert not any("encoder" in name for name in network.trainable_weights())


def test_the_bilstm_equals_the_mean_of_a_two_way_lstm():
    embeddings = from_word_vectors("random", TEXTS, "cpu")
    network, batch = BiLstm(embeddings).eval(), batch_for(embeddings)
    reference = torch.nn.LSTM(embeddings.width, 100, bidirectional=True)
    backwards = {f"{name}_reverse": weight for name, weight in network.backwards.state_dict().items()}
    reference.load_state_dict(network.forwards.state_dict() | backwards)
    expected = torch.stack([reference(text[:, 0])[0].mean(0) for text in embeddings.read(batch)])
    torch.testing.assert_close(network.features(batch), expected)


@pytest.mark.parametrize(
    ("model", "features"), [("bag-of-words", 2), ("bag-of-bigrams", 4), ("svm-ngrams", 11)]
)
def test_features_come_from_the_training_texts_alone(model, features):
    train, test = counted_features(model, [["oh great oh!! :)"], ["something else"]])
    assert (train.shape[1], test.nnz) == (features, 0)
