import json
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.specs.openapi.checks import positive_data_acceptance

TEXTS = ["Oh great, another Monday.", "", "Sure /s", "太好了，又是星期一。", "It rains again. " * 90, "NA 🙄"]
JSON = {"Content-Type": "application/json"}


def printed(deadpan_cli, *arguments):
    lines = map(json.loads, deadpan_cli("predict", "--json", *arguments)[1].splitlines())
    return [{key: value for key, value in line.items() if key != "text"} for line in lines]


def test_scores_equal_the_command_lines(client, deadpan_cli):
    assert client.post("/predict", json={"texts": TEXTS}).json() == {
        "predictions": printed(deadpan_cli, *TEXTS)
    }
    answer = client.post("/predict", json={"texts": TEXTS, "contexts": ["It is late."] * len(TEXTS)}).json()
    assert answer["predictions"] == printed(deadpan_cli, *TEXTS, "--context", "It is late.")


def test_explanations_equal_the_command_lines(client, deadpan_cli):
    answers = [client.post("/explain", json={"text": text, "context": "Late."}).json() for text in TEXTS]
    assert answers == printed(deadpan_cli, *TEXTS, "--explain", "--context", "Late.")


def test_concurrent_requests_get_their_own_scores(client, detector):
    requests = [[f"Train {n} is late {'again ' * i}" for i in range(n % 4 * n // 3)] for n in range(24)]
    with ThreadPoolExecutor(12) as pool:
        answers = pool.map(lambda texts: client.post("/predict", json={"texts": texts}).json(), requests)
    for texts, answer in zip(requests, answers, strict=True):
        assert [p["sarcasm_score"] for p in answer["predictions"]] == detector.scores(texts).tolist()


@settings(max_examples=20)
@given(st.lists(st.tuples(st.none() | st.text(max_size=30), st.none() | st.text(max_size=9)), max_size=4))
def test_any_texts_get_the_detectors_predictions(client, detector, pairs):
    texts, contexts = [text for text, _ in pairs], [context for _, context in pairs]
    answer = client.post("/predict", json={"texts": texts, "contexts": contexts}).json()
    expected = [(p.sarcastic, p.score, p.note) for p in detector.predict(texts, contexts)]
    assert [tuple(p.values()) for p in answer["predictions"]] == expected


def test_hugging_faces_client(start, detector, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)  # it would refuse loopback too
    key = "a-key-for-this-test"
    theirs = huggingface_hub.InferenceClient(f"{start(key=key).url}/text-classification", api_key=key)
    [score] = detector.scores(TEXTS[:1])
    labels = theirs.text_classification(TEXTS[0])
    assert {label.label: label.score for label in labels} == {"sarcastic": score, "sincere": 1 - score}
    assert labels[0].score >= labels[1].score
    assert theirs.text_classification(TEXTS[0], top_k=1) == labels[:1]
    with pytest.raises(huggingface_hub.errors.HfHubHTTPError, match="function_to_apply"):
        theirs.text_classification(TEXTS[0], function_to_apply="none")


def test_a_list_of_inputs_gets_a_list_each_and_an_unscored_text_an_empty_one(client):
    answer = client.post("/text-classification", json={"inputs": ["Sure /s", ""], "parameters": {}}).json()
    assert answer == [[{"label": "sarcastic", "score": 1}, {"label": "sincere", "score": 0}], []]


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/predict", b"", 422, "body"),
        ("/predict", b'{"texts": ["private"', 400, "body"),
        ("/predict", b'{"texts": ["private caf\xe9"]}', 400, "body"),
        pytest.param("/predict", b"[" * 100_000, 400, "body", id="deep"),
        ("/predict", b'["private"]', 422, "body"),
        ("/predict", b"{}", 422, "texts"),
        ("/predict", b'{"texts": "private"}', 422, "texts"),
        ("/predict", b'{"texts": ["private", NaN]}', 422, "texts[1]"),
        ("/predict", rb'{"texts": ["fine", "private \ud83d"]}', 422, "texts[1]"),
        ("/predict", rb'{"texts": ["private"], "contexts": ["\udc00"]}', 422, "contexts[0]"),
        ("/predict", b'{"texts": ["private"], "contexts": []}', 422, "contexts"),
        ("/predict", b'{"texts": ["private"], "context": ["private"]}', 422, "context"),
        ("/predict", rb'{"texts": ["private"], "\ud83d": 1}', 422, "body"),
        ("/explain", rb'{"text": "private \ud83d"}', 422, "text"),
        ("/text-classification", rb'{"inputs": ["private \ud83d"]}', 422, "inputs"),
        ("/text-classification", b'{"inputs": {"text": "private"}}', 422, "inputs"),
        ("/text-classification", b'{"inputs": "a", "parameters": {"top_k": 0}}', 422, "parameters.top_k"),
    ],
)
def test_a_malformed_request_is_told_its_field(client, path, body, status, field):
    answer = client.post(path, content=body, headers=JSON)
    assert (answer.status_code, answer.json()["field"]) == (status, field)
    assert field in answer.json()["error"]
    assert "private" not in answer.text


def test_metrics_count_answers_by_route_and_hold_no_callers_path(start):
    client = start()
    client.post("/predict", json={"texts": ["one", "two"]})
    client.post("/files/columns", json={})
    assert client.get("/private").status_code == 404
    metrics = client.get("/metrics").text
    assert 'deadpan_requests_total{route="/predict",status="200"} 1.0' in metrics
    assert 'deadpan_requests_total{route="/files/columns",status="422"} 1.0' in metrics
    assert "deadpan_batch_texts_sum 2.0" in metrics
    assert "private" not in metrics


@pytest.mark.parametrize("path", ["/predict", "/explain", "/text-classification", "/info", "/metrics"])
def test_schemathesis_finds_no_fault(client, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # it keeps a cache in the working folder
    [operation] = schemathesis.openapi.from_url(f"{client.url}/openapi.json")[path].values()
    modes = schemathesis.GenerationMode if operation.body else [schemathesis.GenerationMode.POSITIVE]

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in modes]))
    def check(case):
        # A schema can't say that two lists must be equally long.
        has_contexts = isinstance(case.body, dict) and isinstance(case.body.get("contexts"), list)
        case.call_and_validate(excluded_checks=[positive_data_acceptance] if has_contexts else [])

    check()
