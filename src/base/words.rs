//! Declares the enums that stand for one word in a note, a flag and the index alike.

use super::error::Error;

/// Declares an enum whose values are printed, parsed, serialised and described as words.
///
/// The noun after its name is for error messages. Each variant has its word, and after `|` any
/// other spellings that are accepted.
macro_rules! word_enum {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident ($noun:literal) {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(| $other:literal)*,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, strum::Display)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] #[strum(to_string = $word)] $variant,)+
        }

        const _: () = {
            /// A private twin of the enum, which keeps `strum`'s traits out of the public API.
            #[derive(strum::EnumString, strum::VariantNames)]
            #[strum(ascii_case_insensitive)]
            enum Spelling {
                $(#[strum(to_string = $word $(, serialize = $other)*)] $variant,)+
            }

            const WORDS: &[&str] = <Spelling as strum::VariantNames>::VARIANTS;

            impl std::str::FromStr for $name {
                type Err = $crate::base::error::Error;

                /// Reads the word in any letter case.
                fn from_str(word: &str) -> $crate::base::error::Result<Self> {
                    match word.trim().parse() {
                        $(Ok(Spelling::$variant) => Ok(Self::$variant),)+
                        Err(_) => Err($crate::base::words::unknown_word(word, $noun, WORDS)),
                    }
                }
            }

            impl schemars::JsonSchema for $name {
                fn schema_name() -> std::borrow::Cow<'static, str> {
                    stringify!($name).into()
                }

                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    schemars::json_schema!({ "type": "string", "enum": WORDS })
                }
            }

            impl $name {
                /// The word for this value.
                #[allow(dead_code, reason = "not every enum is asked for its word")]
                pub fn as_str(self) -> &'static str {
                    WORDS[self as usize]
                }
            }
        };
    };
}

pub(crate) use word_enum;

/// Makes the error for a word that is none of `words`.
pub(crate) fn unknown_word(word: &str, noun: &str, words: &[&str]) -> Error {
    Error::invalid(format!("`{word}` is not a {noun}"))
        .with_hint(format!("use one of: {}", words.join(", ")))
}
