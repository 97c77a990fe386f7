//! The named values of one record, whether it is a JSON object, a row or a header.

use std::str::FromStr;

use serde_json::Value;

use crate::base::{
    clock::Moment,
    error::{Error, Result},
    text::first_chars,
};

/// The values of one record, by name. Each method takes a key such as `metadata/type`, or several
/// to try in turn, as in `text|content`.
#[derive(Clone, Default)]
pub struct SourceFields(pub Value);

impl SourceFields {
    /// Returns the first value that is neither null nor blank.
    pub fn get(&self, keys: &str) -> Option<&Value> {
        let is_set = |value: &&Value| {
            !value.is_null() && value.as_str().is_none_or(|text| !text.trim().is_empty())
        };
        keys.split('|')
            .filter_map(|key| key.split('/').try_fold(&self.0, |value, key| value.get(key)))
            .find(is_set)
    }

    pub fn text(&self, keys: &str) -> Option<String> {
        scalar(self.get(keys)?)
    }

    /// Makes a key of `id` and the time of creation, as every database counts its ids from 1.
    pub fn row_key(&self, created: Option<Moment>) -> Option<String> {
        Some(format!("{}@{}", self.text("id")?, created.unwrap_or_default().0 / 1000))
    }

    /// Returns the text, and refuses a record without it.
    pub fn required(&self, keys: &str) -> Result<String> {
        self.text(keys).ok_or_else(|| {
            Error::invalid(format!(
                "`{}` is missing, empty or not text",
                keys.replace('|', "` or `")
            ))
        })
    }

    pub fn is_true(&self, keys: &str) -> bool {
        self.text(keys).and_then(|text| crate::base::yaml::checkbox(&text)).unwrap_or(false)
    }

    /// Parses one of our own words, such as a kind or a scope.
    pub fn word<T: FromStr<Err = Error>>(&self, keys: &str) -> Result<Option<T>> {
        let Some(value) = self.get(keys) else { return Ok(None) };
        let text = scalar(value).unwrap_or_else(|| value.to_string());
        first_chars(&text, 80).parse().map(Some)
    }

    pub fn number(&self, keys: &str) -> Result<Option<f64>> {
        self.typed(keys, "a number", |text| {
            text.parse().ok().filter(|number: &f64| number.is_finite())
        })
    }

    /// Parses a date, a date and time, or the seconds or milliseconds since 1970.
    pub fn time(&self, keys: &str) -> Result<Option<Moment>> {
        self.typed(keys, "a date such as 2027-02-03", |text| match text.parse::<f64>() {
            Ok(seconds @ 1e8..1e11) => Some(Moment((seconds * 1000.0) as i64)),
            Ok(milliseconds @ 1e11..1e14) => Some(Moment(milliseconds as i64)),
            _ => Moment::parse(text),
        })
    }

    /// Returns the items of a list, which a database holds as JSON in text. Other text is a list of
    /// one.
    pub fn list(&self, keys: &str) -> Vec<String> {
        let texts = |items: &[Value]| {
            items.iter().filter_map(scalar).filter(|item| !item.is_empty()).collect()
        };
        match self.get(keys) {
            Some(Value::Array(items)) => texts(items),
            Some(one) => {
                let listed: Option<Vec<Value>> =
                    one.as_str().and_then(|text| serde_json::from_str(text).ok());
                texts(&listed.unwrap_or_else(|| vec![one.clone()]))
            }
            None => Vec::new(),
        }
    }

    /// Parses the first value that is set with `read`. If that fails, the error says that it is not
    /// what was `expected`.
    fn typed<T>(
        &self,
        keys: &str,
        expected: &str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some((key, value)) = keys.split('|').find_map(|key| Some((key, self.get(key)?))) else {
            return Ok(None);
        };
        let unreadable = || {
            Error::invalid(format!(
                "`{key}` is {}, which is not {expected}",
                first_chars(&value.to_string(), 80)
            ))
        };
        scalar(value).and_then(|text| read(&text)).map(Some).ok_or_else(unreadable)
    }
}

/// Returns a string, a number or a boolean as text.
fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
