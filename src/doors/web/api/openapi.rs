//! The OpenAPI 3.1 document, made from the types that the handlers take and give.

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};

use super::{Nothing, ROOT, call::Scopes, reply::Remarks};
use crate::doors::web::failure::HttpError;

/// The document while routes are being added to it.
pub struct OpenApiDocument {
    paths: Value,
    /// Inputs are written out in place, as the fields of a query must be.
    inputs: SchemaGenerator,
    /// Outputs refer to named schemas, which end up under `components`.
    outputs: SchemaGenerator,
}

impl OpenApiDocument {
    pub fn new() -> Self {
        let settings = SchemaSettings::draft2020_12();
        let inputs = settings.clone().with(|settings| settings.inline_subschemas = true);
        let outputs = settings
            .for_serialize()
            .with(|settings| settings.definitions_path = "/components/schemas".into());
        Self {
            paths: json!({}),
            inputs: inputs.into_generator(),
            outputs: outputs.into_generator(),
        }
    }

    /// Describes a JSON route that takes an `I` and gives an `O`.
    pub fn describe<I: JsonSchema, O: JsonSchema>(
        &mut self,
        method: &str,
        path: &str,
        summary: &str,
    ) {
        let input = self.inputs.subschema_for::<I>().to_value();
        let output = json!({ "allOf": [self.outputs.subschema_for::<O>(), self.outputs.subschema_for::<Remarks>()] });
        let mut parameters = query_parameters(&self.inputs.subschema_for::<Scopes>().to_value());
        let words = path.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let method = method.to_lowercase();
        let mut operation = json!({
            "operationId": words.fold(method.clone(), |name, word| format!("{name}_{word}")),
            "summary": summary,
            "responses": {
                "2XX": { "description": "Done", "content": { "application/json": { "schema": output } } },
                "default": { "$ref": "#/components/responses/Failure" },
            },
        });
        if matches!(&*method, "get" | "delete") {
            parameters.extend(query_parameters(&input));
        } else if input.get("properties").is_some() {
            operation["requestBody"] = json!({
                "required": input.get("required").is_some(),
                "content": { "application/json": { "schema": input } },
            });
        }
        if path.contains("{id}") {
            parameters.push(json!({
                "name": "id", "in": "path", "required": true,
                "description": "An id, its unique ending, or a path with each `/` written as `%2F`.",
                "schema": { "type": "string", "minLength": 1 },
            }));
        }
        if path.contains("{id}") && method != "get" {
            parameters.push(json!({
                "name": "If-Match", "in": "header",
                "description": "The note's `ETag`. If the note has changed since, the answer is 412.",
                "schema": { "type": "string" },
            }));
        }
        operation["parameters"] = parameters.into();
        self.paths[format!("{ROOT}{path}")][method] = operation;
    }

    /// Describes a GET whose answer is a stream of events, each with a `T` as its data.
    pub fn describe_stream<I: JsonSchema, T: JsonSchema>(&mut self, path: &str, summary: &str) {
        self.describe::<I, T>("GET", path, summary);
        let data = json!({
            "type": "string",
            "contentMediaType": "application/json",
            "contentSchema": self.outputs.subschema_for::<T>(),
        });
        let event = json!({ "type": "object", "properties": { "data": data } });
        self.paths[format!("{ROOT}{path}")]["get"]["responses"]["2XX"]["content"] =
            json!({ "text/event-stream": { "schema": event } });
    }

    /// Describes a GET whose answer is a file.
    pub fn describe_download(&mut self, path: &str, summary: &str, media_type: &str) {
        self.describe::<Nothing, Nothing>("GET", path, summary);
        self.paths[format!("{ROOT}{path}")]["get"]["responses"]["2XX"]["content"] =
            json!({ media_type: {} });
    }

    /// Returns the whole document.
    pub fn finish(mut self) -> Value {
        let failure = self.outputs.subschema_for::<HttpError>();
        json!({
            "openapi": "3.1.0",
            "info": { "title": "mam", "version": env!("CARGO_PKG_VERSION"), "description": env!("CARGO_PKG_DESCRIPTION") },
            "security": [{ "token": [] }],
            "paths": self.paths,
            "components": {
                "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
                "responses": {
                    "Failure": { "description": "Refused", "content": { "application/json": { "schema": failure } } },
                },
                "schemas": self.outputs.take_definitions(true),
            },
        })
    }
}

/// Describes each field of an object's schema as a parameter in the query.
fn query_parameters(object: &Value) -> Vec<Value> {
    let Some(fields) = object["properties"].as_object() else { return Vec::new() };
    let mut parameters = Vec::new();
    for (name, schema) in fields {
        let is_required =
            object["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        let mut parameter = json!({
            "name": name, "in": "query", "required": is_required, "schema": without_null(schema),
        });
        if let Some(description) = schema.get("description") {
            parameter["description"] = description.clone();
        }
        parameters.push(parameter);
    }
    parameters
}

/// Takes `null` out of a schema. A query has no way to say it, and leaves the field out.
fn without_null(schema: &Value) -> Value {
    let mut schema = schema.clone();
    let is_null = |choice: &Value| choice.is_null() || choice == "null" || choice["type"] == "null";
    for key in ["type", "enum", "anyOf"] {
        if let Some(choices) = schema.get_mut(key).and_then(Value::as_array_mut) {
            choices.retain(|choice| !is_null(choice));
        }
    }
    if let Some([only]) = schema["type"].as_array().map(Vec::as_slice) {
        schema["type"] = only.clone();
    }
    schema
}
