//! What labelled records say, read with the model's frame lexicon.

use std::borrow::Cow;

use birole_record::Lexicon;

use crate::{EventRow, Labeller, Record, Valency};

impl Labeller {
    /// A row for each event of a labelled record. This needs no encoder, and a record that is invalid has none.
    ///
    /// ```
    /// let labeller = birole::Labeller::new(birole::Options::default())?;
    /// let rows = labeller.events(&labeller.label("The appeal was not rejected by the court.", None)?);
    /// assert_eq!((rows[0].event.agent.as_deref(), rows[0].event.negated), (Some("the court"), true));
    /// # Ok::<(), birole::Error>(())
    /// ```
    pub fn events(&self, record: &Record) -> Vec<EventRow> {
        self.with_tokens(record).map_or_else(Vec::new, |record| birole_answers::events(&record, self.frame_lexicon()))
    }

    /// Adds a labelled pair of Chinese and English to a valency lexicon.
    pub fn add_to_lexicon(&self, valency: &mut Valency, record: &Record) {
        self.with_tokens(record).iter().for_each(|record| valency.add(record, self.frame_lexicon()));
    }

    /// The model's rolesets.
    #[doc(hidden)]
    pub fn frame_lexicon(&self) -> &Lexicon {
        self.0.model.labellers.span.lexicon()
    }

    /// A valid record, with tokens for any frames that came as characters.
    fn with_tokens<'a>(&self, record: &'a Record) -> Option<Cow<'a, Record>> {
        let mut record = Cow::Borrowed(record.validate().ok().map(|()| record)?);
        if record.sides().any(|side| side.tokens.is_empty() && !side.frames.is_empty()) {
            self.tokenize(record.to_mut());
        }
        Some(record)
    }
}
