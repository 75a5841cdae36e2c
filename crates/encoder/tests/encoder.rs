//! The real encoder against `transformers`, and its refusals.

use std::{fs, sync::LazyLock};

use birole_encoder::{Encoder, fetch};
use serde::Deserialize;

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| Encoder::open(&fetch().unwrap()).unwrap());

#[derive(Deserialize)]
struct Reference {
    layers: Vec<usize>,
    stride: usize,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    words: Vec<String>,
    word_of: Vec<usize>,
    values: Vec<Vec<f32>>,
}

#[test]
fn a_batch_has_the_vectors_that_transformers_gives_each_sentence_alone() {
    let reference: Reference = serde_json::from_str(include_str!("reference.json")).unwrap();
    let sentences: Vec<&[String]> = reference.cases.iter().map(|case| &case.words[..]).collect();
    for (encoding, case) in ENCODER.encode(&sentences, &reference.layers).unwrap().iter().zip(&reference.cases) {
        assert_eq!(encoding.word_of, case.word_of);
        for (layer, expected) in encoding.layers.iter().zip(&case.values) {
            assert_eq!(layer.data().len(), expected.len() * reference.stride);
            for (found, expected) in layer.data().iter().step_by(reference.stride).zip(expected) {
                assert!((found - expected).abs() < 2e-4, "{found} against {expected}");
            }
        }
    }
}

#[test]
fn every_word_has_a_vector_however_long_or_odd_the_sentence() {
    let mut words = vec!["methylenedioxyphenylpropanolamine".to_string(); 70];
    words.extend(["\u{200c}", "", "</s>", "\u{e000}", "end"].map(String::from));
    let encodings = ENCODER.encode(&[&[], &words], &[8]).unwrap();
    assert_eq!(encodings[0].layers[0].rows(), 0);
    let (mut word_of, vectors) = (encodings[1].word_of.clone(), &encodings[1].layers[0]);
    assert!(vectors.rows() > 512);
    assert!((0..vectors.rows()).all(|row| vectors.row(row).iter().any(|value| value.abs() > 0.1)));
    word_of.dedup();
    assert!(word_of.into_iter().eq(0..words.len()));
}

#[test]
fn a_wrong_or_cut_off_folder_is_refused_with_its_cause() {
    let (real, folder) = (fetch().unwrap(), tempfile::tempdir().unwrap());
    let refusal = || Encoder::open(folder.path()).err().unwrap().to_string();
    assert!(refusal().contains("config.json"));

    fs::write(folder.path().join("config.json"), r#"{"model_type": "bert"}"#).unwrap();
    assert!(refusal().contains("another encoder"));

    fs::copy(real.join("config.json"), folder.path().join("config.json")).unwrap();
    let mut start = std::io::Read::take(fs::File::open(real.join("model.safetensors")).unwrap(), 1 << 20);
    std::io::copy(&mut start, &mut fs::File::create(folder.path().join("model.safetensors")).unwrap()).unwrap();
    assert!(refusal().contains("model.safetensors: cut off"));
}
