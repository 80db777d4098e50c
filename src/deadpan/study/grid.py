"""Which models are run on which corpora."""

from typing import Literal, NamedTuple


class Model(NamedTuple):
    title: str
    method: Literal["bert", "default", "networks", "svm", "shipped"]  # the first three also name a recipe
    task: str = ""
    embeddings: str = ""
    start: str = ""  # a shipped model


_EMBEDDINGS = {"elmo": "ELMo", "vectors": "word vectors", "encoder": "a frozen encoder"}
MODELS = {
    "bert": Model("BERT", "bert"),
    "bert-emonet": Model("BERT after EmoNet", "bert", task="emonet"),
    "bert-emonet-sent": Model("BERT after EmoNetSent", "bert", task="emonet-sent"),
    "bert-imdb": Model("BERT after IMDB", "bert", task="imdb-paper"),
    **{
        f"{network.lower()}-{kind}": Model(f"{network} on {title}", "networks", embeddings=kind)
        for network in ("BiLSTM", "CNN")
        for kind, title in _EMBEDDINGS.items()
    },
    "svm-ngrams": Model("SVM on n-grams", "svm"),
    "svm-vectors": Model("SVM on word vectors", "svm", embeddings="vectors"),
    "bag-of-words": Model("Bag of words", "svm"),
    "bag-of-bigrams": Model("Bag of bigrams", "svm"),
    "default": Model("deadpan's default, from the bare encoder", "default"),
    "default-accurate": Model("deadpan's default, from `accurate`", "default", start="accurate"),
    "accurate": Model("`accurate`, as shipped", "shipped", start="accurate"),
}
TASKS = [model.task for model in MODELS.values() if model.task]
CLEAN, CONFOUNDED = "sarctwitter-clean", "sarctwitter"
_TRAINED_HERE = [name for name, model in MODELS.items() if model.method != "shipped"]
GRID = {
    **{task: ["bert"] for task in TASKS},
    CONFOUNDED: _TRAINED_HERE,
    CLEAN: ["bert", "svm-ngrams"],
    "sarcasm-v2": _TRAINED_HERE,
    "sarc": [name for name, model in MODELS.items() if model.method != "default"],
}
_SPLIT_ONCE = (*TASKS, "sarc")


class Cell(NamedTuple):
    corpus: str
    model: str
    split: int

    def __str__(self) -> str:
        return f"{self.corpus}/{self.model}/{self.split}"

    @property
    def data(self) -> str:
        """As the catalogue names it."""
        return self.corpus if self.corpus in _SPLIT_ONCE else f"{self.corpus}@{self.split}"

    @property
    def corpora(self) -> list[str]:
        """In the order in which they are trained on."""
        return [name for name in (MODELS[self.model].task, self.corpus) if name]


def papers_splits(corpus: str) -> int:
    return 1 if corpus in _SPLIT_ONCE else 5
