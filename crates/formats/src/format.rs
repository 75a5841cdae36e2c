//! The formats' names and file extensions.

use std::{path::Path, str::FromStr};

use birole_record::Record;

use crate::Error;

/// A format that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// One text a line, or `source ||| target`.
    Lines,
    /// `source<TAB>target`, with or without a header row.
    Tsv,
    /// A spreadsheet of texts, or the rows that [`OutputFormat::Csv`] writes.
    Csv,
    /// A translation memory in TMX.
    Tmx,
    /// The product's own records, or any other JSON format that the keys show.
    Jsonl,
    /// Universal Dependencies trees.
    Conllu,
    /// CoNLL-2005 propositions, with or without words.
    Props,
    /// The layouts of propbank-release and CoNLL-2012.
    GoldConll,
    /// Universal Propositions 2.0.
    Up,
    /// AllenNLP's predictions.
    AllenNlp,
    /// HanLP's documents.
    HanLp,
    /// LTP's pipeline output, or its frames alone.
    Ltp,
    /// XLIFF 1.2 or 2.
    Xliff,
    /// A gettext catalogue.
    Po,
    /// SubRip subtitles.
    Srt,
    /// WebVTT subtitles.
    Vtt,
    /// An Excel workbook of texts.
    Xlsx,
    /// brat's annotations, with their text in a `.txt` file of the same name.
    Brat,
}

impl InputFormat {
    /// The names that parse. `text` is taken for `lines` too.
    pub const NAMES: &[&str] = &[
        "lines",
        "tsv",
        "csv",
        "tmx",
        "jsonl",
        "conllu",
        "props",
        "gold_conll",
        "up",
        "allennlp",
        "hanlp",
        "ltp",
        "xliff",
        "po",
        "srt",
        "vtt",
        "xlsx",
        "brat",
    ];

    /// Whether a file in it can hold frames.
    pub fn holds_roles(self) -> bool {
        use InputFormat::*;
        !matches!(self, Lines | Tsv | Tmx | Xliff | Po | Srt | Vtt)
    }

    /// The format that the extension names, in any letter case, or else lines of text.
    /// Kinds of file that would be misread as lines are refused.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        let refuse = |problem| Err(Error::Unusable { file: path.display().to_string(), problem });
        match extension(path).as_str() {
            "tsv" | "tab" => Ok(Self::Tsv),
            "conllup" | "up" => Ok(Self::Up),
            "jsonl" | "ndjson" | "json" => Ok(Self::Jsonl),
            "conllu" => Ok(Self::Conllu),
            "props" => Ok(Self::Props),
            // CoNLL-2012 puts its version first: `.v4_gold_conll`.
            other if other.ends_with("gold_conll") || other.ends_with("auto_conll") => Ok(Self::GoldConll),
            other if other.ends_with("gold_skel") || other == "standoff" => refuse(WORDLESS),
            "csv" => Ok(Self::Csv),
            "xlsx" | "xlsm" => Ok(Self::Xlsx),
            "xls" | "ods" | "numbers" | "parquet" => {
                refuse("of tables only CSV, TSV and .xlsx are read; save it as one of those")
            }
            "xliff" | "xlf" | "sdlxliff" | "mxliff" | "mqxliff" => Ok(Self::Xliff),
            "po" | "pot" => Ok(Self::Po),
            "sdltm" | "mo" => refuse("of translation files only TMX, XLIFF and PO are read; export it as one of those"),
            "srt" => Ok(Self::Srt),
            "vtt" => Ok(Self::Vtt),
            "ann" => Ok(Self::Brat),
            "docx" => refuse("this is running text; read it with `documents`"),
            "doc" | "pdf" | "rtf" | "odt" | "epub" => refuse(
                "this kind of document is not read; save it as .docx, HTML or plain text, and read that with `documents`",
            ),
            "tmx" => Ok(Self::Tmx),
            "bz2" | "xz" | "zst" | "zip" => {
                refuse("of compressed files only .gz is read; unpack it first, or pipe it in as `-`")
            }
            _ => Ok(Self::Lines),
        }
    }
}

pub(crate) const WORDLESS: &str = "a .gold_skel or .standoff file has labels and no words; \
    join it to its treebank first, as in `birole convert LABELS TREEBANK.conllu -o OUT.jsonl`";

impl FromStr for InputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "lines" | "text" => Ok(Self::Lines),
            "tsv" => Ok(Self::Tsv),
            "csv" => Ok(Self::Csv),
            "up" | "up2" | "conllup" => Ok(Self::Up),
            "tmx" => Ok(Self::Tmx),
            "jsonl" | "json" => Ok(Self::Jsonl),
            "conllu" => Ok(Self::Conllu),
            "props" => Ok(Self::Props),
            "gold_conll" | "gold-conll" => Ok(Self::GoldConll),
            "allennlp" => Ok(Self::AllenNlp),
            "hanlp" => Ok(Self::HanLp),
            "ltp" => Ok(Self::Ltp),
            "xliff" | "xlf" => Ok(Self::Xliff),
            "po" => Ok(Self::Po),
            "srt" => Ok(Self::Srt),
            "vtt" | "webvtt" => Ok(Self::Vtt),
            "xlsx" => Ok(Self::Xlsx),
            "brat" | "ann" => Ok(Self::Brat),
            _ => Err(Error::UnknownFormat { name: name.into(), known: Self::NAMES }),
        }
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// The product's own records.
    Jsonl,
    /// CoNLL-2005 propositions, as `srl-eval.pl` reads them.
    Props,
    /// Frames side by side, for people to read.
    Table,
    /// Word links as `i-j`, one record a line.
    Pharaoh,
    /// Ids, labels and token ranges, without the text.
    StandOff,
    /// A spreadsheet with a row for each argument and its partner.
    Csv,
    /// The layout of propbank-release.
    GoldConll,
    /// Universal Propositions 2.0.
    Up,
    /// AllenNLP's predictions.
    AllenNlp,
    /// The text alone, as `source ||| target`.
    Lines,
    /// One page that needs no other file.
    Html,
    /// A translation memory in TMX 1.4.
    Tmx,
    /// brat's annotations. Their text goes into a `.txt` file of the same name.
    Brat,
    /// CoNLL-U, with the frames in its last column.
    Conllu,
}

impl OutputFormat {
    /// The names that parse.
    pub const NAMES: &[&str] = &[
        "jsonl",
        "props",
        "table",
        "pharaoh",
        "standoff",
        "csv",
        "gold_conll",
        "up",
        "allennlp",
        "lines",
        "html",
        "tmx",
        "brat",
        "conllu",
    ];

    /// Whether it holds single sentences, so that a pair is two.
    pub fn is_monolingual(self) -> bool {
        matches!(self, Self::Props | Self::GoldConll | Self::Up | Self::AllenNlp | Self::Conllu)
    }

    /// Whether it counts tokens, so that raw text cannot be written in it.
    pub fn needs_tokens(self) -> bool {
        self.is_monolingual() || self == Self::StandOff
    }

    /// Whether `record` has raw text, and must be tokenised before it can be written in this format.
    pub fn lacks_tokens(self, record: &Record) -> bool {
        self.needs_tokens() && record.sides().any(|side| side.tokens.is_empty() && !side.text.trim().is_empty())
    }

    /// The format that the extension names, in any letter case, if it names one.
    pub fn from_path(path: &Path) -> Option<Self> {
        match extension(path).as_str() {
            "ndjson" | "json" => Some(Self::Jsonl),
            "align" => Some(Self::Pharaoh),
            other => other.parse().ok(),
        }
    }
}

impl FromStr for OutputFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_ascii_lowercase().as_str() {
            "jsonl" => Ok(Self::Jsonl),
            "props" => Ok(Self::Props),
            "table" => Ok(Self::Table),
            "pharaoh" => Ok(Self::Pharaoh),
            "standoff" => Ok(Self::StandOff),
            "html" | "htm" => Ok(Self::Html),
            "csv" => Ok(Self::Csv),
            "gold_conll" | "gold-conll" => Ok(Self::GoldConll),
            "up" | "up2" | "conllup" => Ok(Self::Up),
            "allennlp" => Ok(Self::AllenNlp),
            "lines" | "text" => Ok(Self::Lines),
            "tmx" => Ok(Self::Tmx),
            "brat" | "ann" => Ok(Self::Brat),
            "conllu" => Ok(Self::Conllu),
            _ => Err(Error::UnknownFormat { name: name.into(), known: Self::NAMES }),
        }
    }
}

/// Whether the name ends in `.gz`.
pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// In lower case, and from before any `.gz`.
pub(crate) fn extension(path: &Path) -> String {
    let path = if is_gzip(path) { Path::new(path.file_stem().unwrap_or_default()) } else { path };
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_name_parses_and_a_wrong_one_lists_them() {
        assert!(InputFormat::NAMES.iter().all(|name| name.parse::<InputFormat>().is_ok()));
        assert!(OutputFormat::NAMES.iter().all(|name| name.parse::<OutputFormat>().is_ok()));
        let error = "xml".parse::<OutputFormat>().unwrap_err();
        assert!(error.to_string().starts_with("\"xml\" is not a format; use one of jsonl, props, "), "{error}");
    }

    #[test]
    fn extensions_name_formats_in_any_case() {
        let input = |path: &str| InputFormat::from_path(path.as_ref()).ok();
        assert_eq!(input("a.TSV.Gz"), Some(InputFormat::Tsv));
        assert_eq!(input("a.XLSX"), Some(InputFormat::Xlsx));
        assert_eq!(input("a.v4_gold_conll"), Some(InputFormat::GoldConll));
        assert_eq!(["news.zh", "-"].map(input), [Some(InputFormat::Lines); 2]);
        assert_eq!(["a.xls", "a.tsv.xz", "a.gold_skel"].map(input), [None; 3]);
        assert_eq!(OutputFormat::from_path("a.Props".as_ref()), Some(OutputFormat::Props));
        assert_eq!(OutputFormat::from_path("a.out".as_ref()), None);
    }
}
