//! Embeddings and reranking by a service on this machine.

use serde_json::{Value, json};

use crate::{chat::Chat, home::*, service_mock::*};

fn vault(service: &Service) -> Home {
    Home::with(&[
        ("30-learnings/car.md", "Park the car outside"),
        ("30-learnings/dog.md", "Walk the dog outside"),
    ])
    .env("AGENT_MEMORY_EMBEDDING_URL", &service.url)
}

/// Vectors in reverse order, as a service may send them.
fn vectors(request: &Value, _: usize) -> Answer {
    let texts = request["input"].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
    let item = |(index, text): (usize, &str)| {
        let has = |words: [&str; 2]| f32::from(words.iter().any(|word| text.contains(word)));
        json!({"index": index, "embedding": [has(["car", "vehicle"]), has(["dog", "puppy"]), 0.1]})
    };
    Some((
        "200 OK",
        json!({"data": texts.enumerate().map(item).rev().collect::<Vec<_>>()}).to_string(),
    ))
}

#[test]
fn notes_are_sent_once_in_batches_without_secrets_and_the_key_is_never_shown() {
    let service = Service::start(vectors);
    let home = vault(&service).env("THE_KEY", "plain-words");
    home.settings("embedding_key: $THE_KEY\nembedding_model: m1\nrerank_key: other-words\n");
    for number in 0..40 {
        home.write(
            &format!("30-learnings/{number}.md"),
            format!("Note {number}, password: hunter2x{number}Z"),
        )
    }
    assert_eq!(home.column(&["search", "vehicle"], "title")[0], "car");
    let requests = service.requests();
    assert!((3..8).contains(&requests.len()), "{}", requests.len());
    for (head, body) in requests {
        assert_has(&head, &["post /v1/embeddings", "authorization: bearer plain-words"]);
        assert!(body["model"] == "m1" && body["input"].as_array().unwrap().len() <= 32);
        assert_lacks(&body.to_string(), &["hunter2"]);
    }
    assert_eq!(home.column(&["search", "puppy"], "title")[0], "dog");
    assert_eq!(home.titles(&["search", "puppy", "--mode", "keyword"]), NONE);
    assert_eq!(service.requests().len(), 1);
    assert_lacks(&home.ok(&["config", "show"]), &["plain-words", "other-words"]);

    home.ok(&["config", "set", "embedding_model", "m2"]);
    assert_eq!(home.json(&["model", "status"])["stale"], 42);
}

#[test]
fn each_failure_gives_keyword_results_and_its_reason() {
    let fixed = |status, body: &str| Some((status, body.to_owned()));
    for (answer, reason) in [
        (None, "timed out"),
        (fixed("200 OK", ""), "empty reply"),
        (fixed("200 OK", "<html>"), "malformed"),
        (fixed("200 OK", r#"{"data": []}"#), "one vector for each"),
        (fixed("200 OK", r#"{"data": [{"embedding": []}]}"#), "dimensions"),
        (fixed("200 OK", r#"{"data": [{"embedding": [0, 0, 0]}]}"#), "malformed vector"),
        (fixed("429 Too Many Requests\r\nRetry-After: 3600", ""), "429"),
        (fixed("401 Unauthorized", "bad key plain-words"), "401"),
    ] {
        let home = vault(&Service::start(move |_, _| answer.clone()));
        home.settings("provider_timeout: 1\nembedding_dimensions: 3\nembedding_key: plain-words\n");
        let found = home.json(&["search", "car", "--mode", "semantic"]);
        assert_eq!(found["results"][0]["title"], "car");
        assert_has(&found["degraded"].to_string(), &["keywords only", reason]);
        assert_lacks(&found.to_string(), &["plain-words"]);
        let diagnosis = text(&home.run(&["doctor"]).stdout);
        assert_has(&diagnosis, &["keywords only", reason]);
        assert_lacks(&diagnosis, &["plain-words"]);
    }
}

#[test]
fn a_busy_service_is_asked_again_and_a_change_of_dimensions_is_noticed() {
    let busy = Service::start(|request, number| {
        if number == 0 {
            Some(("429 Slow\r\nRetry-After: 0", String::new()))
        } else {
            vectors(request, 0)
        }
    });
    assert_eq!(vault(&busy).json(&["search", "vehicle"])["degraded"], json!([]));
    let fickle = Service::start(|request, number| {
        if number == 0 {
            Some(("200 OK", r#"{"data": [{"embedding": [1, 0]}]}"#.into()))
        } else {
            vectors(request, 0)
        }
    });
    assert_has(
        &vault(&fickle).json(&["search", "car"])["degraded"].to_string(),
        &["3 dimensions after 2"],
    );
}

#[test]
fn hooks_call_a_provider_only_if_told_to_and_never_wait_for_it() {
    let service = Service::start(vectors);
    let chat = Chat(vault(&service), "claude", "s1");
    chat.start();
    chat.say("wash the vehicle");
    assert_eq!(service.requests().len(), 0);
    let home = chat.0.env("AGENT_MEMORY_PROVIDERS_IN_HOOKS", "true");
    home.ok(&["rebuild-index"]);
    assert_has(&Chat(home.clone(), "claude", "s2").say("wash the vehicle"), &["Park the car"]);
    let silent = home.env("AGENT_MEMORY_EMBEDDING_URL", &Service::start(|_, _| None).url);
    assert_has(&Chat(silent, "claude", "s3").say("park the car"), &["Park the car"]);
}

#[test]
fn a_reranker_orders_the_results_unless_it_fails() {
    let reranker = Service::start(|request, number| {
        let score = |(index, text): (usize, &Value)| json!({"index": index + 9 * usize::from(number > 1), "relevance_score": f32::from(text.to_string().contains("dog"))});
        Some(("200 OK", json!({"results": request["documents"].as_array().unwrap().iter().enumerate().map(score).collect::<Vec<_>>()}).to_string()))
    });
    let home = vault(&reranker)
        .env("AGENT_MEMORY_EMBEDDING_URL", "")
        .env("AGENT_MEMORY_RERANK_URL", &reranker.url);
    assert_eq!(home.column(&["search", "car outside"], "title"), ["dog", "car"]);
    assert_eq!(home.column(&["context", "car outside", "--limit", "1"], "title"), ["dog"]);
    let found = home.json(&["search", "car outside"]);
    assert_eq!(found["results"][0]["title"], "car");
    assert_has(&found["degraded"].to_string(), &["not reranked"]);
}
