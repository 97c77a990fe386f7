//! Declares the enums that stand for one word in a note, a flag and the index alike.

macro_rules! word_enum {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident ($noun:literal) {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(| $other:literal)*,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[$variant_meta])* #[serde(rename = $word)] $variant,)+
        }

        impl $name {
            /// The word for this value.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "type": "string", "enum": [$($word),+] })
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::error::Error;

            /// Reads the word in any letter case.
            fn from_str(word: &str) -> $crate::base::error::Result<Self> {
                match word.trim().to_ascii_lowercase().as_str() {
                    $($word $(| $other)* => Ok(Self::$variant),)+
                    _ => Err($crate::base::error::Error::invalid(format!("`{word}` is not a {}", $noun))
                        .with_hint(format!("use one of: {}", [$($word),+].join(", ")))),
                }
            }
        }
    };
}

pub(crate) use word_enum;
