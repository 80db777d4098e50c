"""Who is answered. Every request goes to the test's own server; only its headers name other sites."""

import pytest

KEY = "a-key-for-this-test"
BODY = {"texts": ["Hello"]}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "[::1"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_without_a_key_other_sites_are_refused(client, headers, status):
    answer = client.post("/predict", json=BODY, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_a_key_guards_all_but_the_pages_and_health(start):
    client = start(key=KEY)
    for path in ("/", "/docs", "/openapi.json", "/health", "/static/page.js"):
        assert client.get(path).status_code == 200
    for path in ("/info", "/metrics"):
        assert client.get(path).status_code == 401
    for path in ("/predict", "/explain", "/text-classification", "/files/columns", "/files/scores"):
        assert client.post(path, json=BODY).headers["WWW-Authenticate"] == "Bearer"
    for wrong in (b"Bearer", KEY.encode(), f"Bearer {KEY}x".encode(), b"Bearer caf\xe9"):
        assert client.post("/predict", json=BODY, headers={"Authorization": wrong}).status_code == 401
    right = {"Authorization": f"Bearer {KEY}", "Host": "sarcasm.example"}
    assert client.post("/predict", json=BODY, headers=right).status_code == 200

    paths = client.get("/openapi.json").json()["paths"]
    assert paths["/predict"]["post"]["security"] == [{"key": []}]
    assert paths["/health"]["get"]["security"] == []


def test_the_page_may_load_nothing_from_elsewhere_and_may_not_be_framed(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self';" in policy
    assert "frame-ancestors 'none'" in policy
