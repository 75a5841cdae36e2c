//! The real encoder against `transformers`, and its refusals.

use std::{fs, path::Path, sync::LazyLock};

use birole_encoder::{Adapters, Description, Encoder, Error};
use birole_learn::{Precision, dot};
use serde::Deserialize;

static ENCODER: LazyLock<Encoder> = LazyLock::new(|| open(&fetch().unwrap(), Precision::F32).unwrap());

fn base() -> Description {
    let manifest: serde_json::Value = serde_json::from_str(include_str!("../../birole/model/model.json")).unwrap();
    serde_json::from_value(manifest["pretrained"].clone()).unwrap()
}

fn fetch() -> Result<std::path::PathBuf, Error> {
    birole_encoder::fetch(&base(), &|_| ())
}

fn open(folder: &Path, precision: Precision) -> Result<Encoder, Error> {
    Encoder::open(folder, &base(), &Adapters::default(), precision)
}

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
fn eight_bits_give_nearly_the_same_vectors_and_the_very_same_in_any_batch() {
    let reference: Reference = serde_json::from_str(include_str!("reference.json")).unwrap();
    let sentences: Vec<&[String]> = reference.cases.iter().map(|case| &case.words[..]).collect();
    let coarse = open(&fetch().unwrap(), Precision::Int8).unwrap();
    let [found, exact] = [&coarse, &ENCODER].map(|encoder| encoder.encode(&sentences, &[8]).unwrap());
    for ((found, exact), sentence) in found.iter().zip(exact).zip(sentences) {
        let [found, exact] = [found, &exact].map(|encoding| encoding.layers[0].data());
        assert!(dot(found, exact) > 0.999 * (dot(found, found) * dot(exact, exact)).sqrt());
        assert_eq!(found, coarse.encode(&[sentence], &[8]).unwrap()[0].layers[0].data());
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
    let refusal = || open(folder.path(), Precision::Int8).err().unwrap().to_string();
    assert!(refusal().contains("config.json"));

    fs::write(folder.path().join("config.json"), r#"{"model_type": "bert"}"#).unwrap();
    assert!(refusal().contains("another encoder"));

    fs::copy(real.join("config.json"), folder.path().join("config.json")).unwrap();
    let mut start = std::io::Read::take(fs::File::open(real.join("model.safetensors")).unwrap(), 1 << 20);
    std::io::copy(&mut start, &mut fs::File::create(folder.path().join("model.safetensors")).unwrap()).unwrap();
    assert!(refusal().contains("model.safetensors: cut off"));
}
