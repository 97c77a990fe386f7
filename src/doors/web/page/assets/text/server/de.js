// The server's messages in German. lib/messages.js says how keys and blanks are written.

/* eslint-disable max-len -- A message stays on one line, so that a search for it finds it. */

/** @type {Record<string, string>} */
export default {
  // Messages that are put together from others.
  "{}; {hint}": "{+0}. {+hint}",
  "{place}: {error}": "{place}: {+error}",
  "{}, line {line}: {error}": "{0}, Zeile {line}: {+error}",
  "{}, line {line}": "{0}, Zeile {line}",
  "{count} note": "{count} Notiz",
  "{count} notes": "{count} Notizen",
  "{count} file": "{count} Datei",
  "{count} files": "{count} Dateien",
  "{count} section": "{count} Abschnitt",
  "{count} sections": "{count} Abschnitte",

  // Single words that fill blanks.
  active: "aktiv",
  candidate: "Vorschlag",
  deprecated: "vergessen",
  superseded: "ersetzt",
  rejected: "abgelehnt",
  expired: "abgelaufen",
  conflict: "im Konflikt",
  unknown: "unbekannt",
  project: "Projekt",
  workspace: "Arbeitsbereich",
  user: "Person",
  tenant: "Mandant",
  preferences: "Vorliebe",
  decision: "Entscheidung",
  learning: "Erkenntnis",
  path: "Pfad",
  command: "Befehl",
  error: "Fehler",
  topic: "Thema",
  digest: "Monatsübersicht",
  duplicate: "Wiederholung",
  cues: "Stichwörter",
  scope: "Bereich",
  type: "Art",
  status: "Status",
  kind: "Kategorie",
  guard: "Sperre",
  "review action": "Prüfaktion",
  embedding: "Embeddings",
  rerank: "Reranking",
  llm: "das Sprachmodell",
  propose: "Vorschlagen",
  remember: "Anlegen",
  confirm: "Bestätigen",
  reject: "Ablehnen",
  forget: "Vergessen",
  edit: "Bearbeiten",
  pin: "Anheften",
  unpin: "Lösen",
  merge: "Zusammenführen",
  resolve: "Konflikt lösen",
  reaffirm: "Bekräftigen",
  share: "Teilen",
  undo: "Rückgängig machen",
  purge: "Endgültig löschen",
  import: "Importieren",
  restore: "Einspielen",
  tidy: "Aufräumen",
  sync: "Abgleichen",
  "project link": "Projekte verbinden",
  "project rename": "Projekt umbenennen",

  // Files and values.
  "cannot read {}: {cause}": "{0} lässt sich nicht lesen: {+cause}",
  "cannot read in {}: {cause}": "In {0} lässt sich nicht lesen: {+cause}",
  "cannot write {}: {cause}": "{0} lässt sich nicht schreiben: {+cause}",
  "cannot write in {}: {cause}": "In {0} lässt sich nicht schreiben: {+cause}",
  "cannot create {}: {cause}": "{0} lässt sich nicht anlegen: {+cause}",
  "cannot copy {}: {cause}": "{0} lässt sich nicht kopieren: {+cause}",
  "cannot delete {}: {cause}": "{0} lässt sich nicht löschen: {+cause}",
  "cannot remove {}: {cause}": "{0} lässt sich nicht entfernen: {+cause}",
  "cannot list {}: {cause}": "{0} lässt sich nicht auflisten: {+cause}",
  "cannot lock {}: {cause}": "{0} lässt sich nicht sperren: {+cause}",
  "cannot open {}: {cause}": "{0} lässt sich nicht öffnen: {+cause}",
  "cannot protect {}: {cause}": "{0} lässt sich nicht schützen: {+cause}",
  "cannot start {}: {cause}": "{0} lässt sich nicht starten: {+cause}",
  "cannot listen in {}: {cause}": "In {0} lässt sich kein Socket öffnen: {+cause}",
  "check the path": "Prüfe den Pfad",
  "name a file, not a folder": "Gib eine Datei an, keinen Ordner",
  "split it into smaller files": "Teile sie in kleinere Dateien auf",
  "free some disk space": "Gib Speicherplatz frei",
  "check the permissions there; a sandbox must allow the vault and `state_dir`":
    "Prüfe dort die Rechte; eine Sandbox muss den Vault und `state_dir` zulassen",
  "it is not a regular file": "Es ist keine gewöhnliche Datei",
  "iCloud has not downloaded it": "iCloud hat die Datei nicht heruntergeladen",
  "it is over the limit of {} MiB": "Die Grenze von {0} MiB ist überschritten",
  "`{label}` is not a known encoding": "`{label}` ist keine bekannte Kodierung",
  "the file is not valid {}": "Die Datei ist kein gültiges {0}",
  "{}: its byte-order mark says {}": "{+0}: Ihre Byte-Order-Mark nennt {1}",
  "`{word}` is not a {noun}": "`{word}` ist als {+noun} nicht gültig",
  "use one of: {}": "Möglich sind: {0}",
  "expected `key: value` lines": "Erwartet werden Zeilen der Form `key: value`",
  "try again": "Versuche es noch einmal",
  "upgrade mam": "Aktualisiere mam",

  // Settings.
  "this folder is not in a Git checkout": "Dieser Ordner liegt in keinem Git-Checkout",
  "run the command in the checkout of the project that you mean":
    "Führe den Befehl im Checkout des gemeinten Projekts aus",
  "the settings file {} does not exist": "Die Einstellungsdatei {0} gibt es nicht",
  "check the path, or create the file": "Prüfe den Pfad, oder lege die Datei an",
  "{unknown}, so it is ignored": "{+unknown} und wird ignoriert",
  "not saved: the value has a mask in place of its secret":
    "Nicht gespeichert: Der Wert enthält eine Maske statt seines Geheimnisses",
  "give the whole value": "Gib den ganzen Wert ein",
  "not saved: {error}": "Nicht gespeichert: {+error}",
  "`folders` has several levels": "`folders` hat mehrere Ebenen",
  "edit {}": "Bearbeite {0}",
  "`{key}` cannot be set without disturbing the rest of the file":
    "`{key}` lässt sich nicht setzen, ohne den Rest der Datei zu verändern",
  "{} is not UTF-8 text": "{0} ist kein UTF-8-Text",
  "open it in an editor and save it as UTF-8":
    "Öffne die Datei in einem Editor und speichere sie als UTF-8",
  "{}: not valid YAML: {message}": "{+0}: kein gültiges YAML: {+message}",
  "write each setting as `key: value`; put a path with backslashes in single quotes":
    "Schreibe jede Einstellung als `key: value`; setze Pfade mit Backslashes in einfache Anführungszeichen",
  "{} is too large or too deeply nested": "{0} ist zu groß oder zu tief verschachtelt",
  "keep only settings in it": "Lass nur Einstellungen darin stehen",
  "`folders` must map patterns to scopes": "`folders` muss Mustern Bereiche zuordnen",
  "`folders` cannot use what follows `{}`":
    "`folders` kann mit dem, was auf `{0}` folgt, nichts anfangen",
  "a pattern in `folders` is empty; a lone `~` needs quotes":
    "Ein Muster in `folders` ist leer; ein einzelnes `~` braucht Anführungszeichen",
  "under `folders:`, write `PATTERN: off` or `PATTERN: {project: NAME}`; `workspace` and `tenant` work too":
    "Schreibe unter `folders:` entweder `PATTERN: off` oder `PATTERN: {project: NAME}`; auch `workspace` und `tenant` gehen",
  "`{name}` is not a setting": "`{name}` ist keine Einstellung",
  "`{key}` must be a single value": "`{key}` muss ein einzelner Wert sein",
  "`{key}` must be a whole number between {} and {}":
    "`{key}` muss eine ganze Zahl zwischen {0} und {1} sein",
  "`{key}` must be true or false": "`{key}` muss true oder false sein",
  "`include` must be a list of folders": "`include` muss eine Liste von Ordnern sein",
  "correct it, or remove it to get the default":
    "Korrigiere den Wert, oder entferne ihn, damit der Standard gilt",
  "the home folder is not known": "Der Home-Ordner ist nicht bekannt",
  "set HOME": "Setze HOME",
  "`{name}` is not a preset": "`{name}` ist keine Vorlage",
  "use deepseek, openai or local, or set `llm_url`":
    "Nimm deepseek, openai oder local, oder setze `llm_url`",
  "`{key}` must be an address that starts with https:// or http://":
    "`{key}` muss eine Adresse sein, die mit https:// oder http:// beginnt",
  "the variable {self}, which should hold the key, is not set":
    "Die Variable {self}, die den Schlüssel enthalten soll, ist nicht gesetzt",
  "export it, or put the key itself in the settings":
    "Exportiere sie, oder trage den Schlüssel selbst in die Einstellungen ein",
  "`{text}` is not a Git address": "`{text}` ist keine Git-Adresse",
  "use one such as git@example.com:me/memory.git, or the path of a bare repository":
    "Nimm eine wie git@example.com:me/memory.git oder den Pfad eines Bare-Repositorys",
  "`sync_every` must be a span such as 90s, 15m or 2h":
    "`sync_every` muss eine Zeitspanne wie 90s, 15m oder 2h sein",
  "`telegram_users` must be numeric user ids, not names":
    "`telegram_users` muss numerische Nutzer-IDs enthalten, keine Namen",
  "value of `confirm_by`": "Wert von `confirm_by`",

  // What is wrong with a note's file.
  "`{key}` is not a single value, so the note is not recalled":
    "`{key}` ist kein einzelner Wert, daher wird die Notiz nicht abgerufen",
  "give `{key}` one value": "Gib `{key}` genau einen Wert",
  "`{key}` cannot be read, so it is ignored": "`{key}` ist unlesbar und wird ignoriert",
  "use `true` or `false`": "Nimm `true` oder `false`",
  "use a date such as 2027-02-03, with or without a time":
    "Nimm ein Datum wie 2027-02-03, mit oder ohne Uhrzeit",
  "use a date such as 2027-02-03": "Nimm ein Datum wie 2027-02-03",
  "use semantic, episodic or procedural": "Nimm semantic, episodic oder procedural",
  "this key is outside the front matter, so the note is not recalled":
    "Dieser Schlüssel steht außerhalb des Kopfes, daher wird die Notiz nicht abgerufen",
  "keep all keys between one pair of `---` lines at the top":
    "Setze alle Schlüssel oben zwischen ein einziges Paar `---`-Zeilen",
  "the front matter is never closed, so the note is not recalled":
    "Der Kopf wird nie geschlossen, daher wird die Notiz nicht abgerufen",
  "add a `---` line after the last key": "Füge nach dem letzten Schlüssel eine Zeile `---` ein",
  "the front matter {what}, so the note is skipped":
    "Der Kopf {+what}, daher wird die Notiz übersprungen",
  "move that data below the closing `---`": "Verschiebe diese Daten unter das schließende `---`",
  "is over {} KiB": "ist größer als {0} KiB",
  "nests too deeply or expands to too many values":
    "ist zu tief verschachtelt oder ergibt zu viele Werte",
  "write it as `key: value`, with the whole value in one pair of quotes":
    "Schreibe die Zeile als `key: value`, mit dem ganzen Wert in einem Paar Anführungszeichen",
  "`{key}` cannot be read for certain, so the note is not recalled":
    "`{key}` lässt sich nicht sicher lesen, daher wird die Notiz nicht abgerufen",
  "this line is not valid YAML, so Obsidian shows no properties":
    "Diese Zeile ist kein gültiges YAML, daher zeigt Obsidian keine Eigenschaften",
  "keep the right line and delete the other": "Behalte die richtige Zeile und lösche die andere",
  "two `{key}` lines disagree, so the note is not recalled":
    "Zwei Zeilen mit `{key}` widersprechen sich, daher wird die Notiz nicht abgerufen",
  "`{key}` is set twice; the first counts": "`{key}` ist doppelt gesetzt; der erste Wert gilt",
  "`{key}` hides what the header says, so the note is not recalled":
    "`{key}` verdeckt, was im Kopf steht, daher wird die Notiz nicht abgerufen",
  "give each key a line of its own, as `key: value`, and close any open quote above it":
    "Gib jedem Schlüssel eine eigene Zeile der Form `key: value`, und schließe offene Anführungszeichen darüber",
  "the file is not text, or is UTF-16 with no byte-order mark, so it is not recalled":
    "Die Datei ist kein Text oder UTF-16 ohne Byte-Order-Mark und wird daher nicht abgerufen",
  "the file is not UTF-8 and its front matter cannot be read, so it is not recalled":
    "Die Datei ist kein UTF-8 und ihr Kopf ist unlesbar, daher wird sie nicht abgerufen",
  "the file is not UTF-8, so it is read only in part and cannot be changed":
    "Die Datei ist kein UTF-8, wird daher nur teilweise gelesen und lässt sich nicht ändern",
  "save it as UTF-8, or move it away": "Speichere sie als UTF-8, oder verschiebe sie",
  "{path} is not UTF-8 text; the file was not changed":
    "{path} ist kein UTF-8-Text; die Datei wurde nicht geändert",
  "save the note as UTF-8, then try again":
    "Speichere die Notiz als UTF-8 und versuche es noch einmal",
  "run `mam edit {argument} --from-encoding {likely_encoding}` (or the encoding that it is in)":
    "Führe `mam edit {argument} --from-encoding {likely_encoding}` aus (oder nenne ihre tatsächliche Kodierung)",
  "this looks like a secret; agents see it masked":
    "Das sieht wie ein Geheimnis aus; Agenten sehen es maskiert",
  "`{word}` is an unknown status, so the note is not recalled":
    "`{word}` ist ein unbekannter Status, daher wird die Notiz nicht abgerufen",
  "use candidate, active, deprecated, superseded or rejected":
    "Nimm candidate, active, deprecated, superseded oder rejected",
  "`{word}` is an unknown scope, so agents are not given the note":
    "`{word}` ist ein unbekannter Bereich, daher erhalten Agenten die Notiz nicht",
  "use global, project, workspace, user or tenant":
    "Nimm global, project, workspace, user oder tenant",
  "the note is scoped to a {0} but names no {0}, so agents are not given it":
    "Die Notiz hat den Bereich „{+0}“, aber keinen Namen dazu, daher erhalten Agenten sie nicht",
  "add `{}: NAME`, or make it a global note of a type other than `project`":
    "Ergänze `{0}: NAME`, oder mache sie zu einer globalen Notiz einer anderen Art als `project`",
  "the note has Git conflict markers, so it is not recalled":
    "Die Notiz enthält Git-Konfliktmarken und wird daher nicht abgerufen",
  "keep one version and delete the markers": "Behalte eine Fassung und lösche die Marken",
  "this is a sync tool's conflict copy, so it is not recalled":
    "Das ist die Konfliktkopie eines Sync-Dienstes; sie wird nicht abgerufen",
  "move what you need into the original, then delete the copy":
    "Übernimm das Nötige ins Original und lösche dann die Kopie",
  "this comment is never closed, so the rest of the note is hidden":
    "Dieser Kommentar wird nie geschlossen, daher ist der Rest der Notiz verborgen",
  "close it, or put the `%%` or `<!--` in backticks":
    "Schließe ihn, oder setze `%%` oder `<!--` in Backticks",
  "take it out of the note, and change it if the vault is shared; if it is none, put `mam:allow` on that line":
    "Entferne es aus der Notiz und ändere es, falls der Vault geteilt wird; ist es keines, schreibe `mam:allow` in die Zeile",
  "the file is empty, so agents are not given it":
    "Die Datei ist leer, daher erhalten Agenten sie nicht",
  "write the note, or delete the file; `mam history` may have what it said":
    "Schreibe die Notiz, oder lösche die Datei; vielleicht kennt `mam history` ihren früheren Inhalt",
  "{path}{line}: {}; the file was not changed":
    "{path}{+line}: {+0}; die Datei wurde nicht geändert",
  "the note has Git conflict markers": "Die Notiz enthält Git-Konfliktmarken",
  "{path}: `{}` cannot be set without disturbing the rest of the front matter":
    "{path}: `{0}` lässt sich nicht setzen, ohne den Rest des Kopfes zu verändern",
  "write the front matter as plain `key: value` lines, under 64 KiB, or make this change by hand":
    "Schreibe den Kopf als einfache Zeilen `key: value` mit weniger als 64 KiB, oder ändere die Datei von Hand",
  "another note also has the id {id}, so commands need the path":
    "Eine andere Notiz hat auch die ID {id}, daher brauchen Befehle den Pfad",
  "delete the `id` line from one of them, or rename it if it has none":
    "Lösche bei einer die Zeile `id`, oder benenne sie um, wenn sie keine hat",
  "this has another note's id and name, so it is taken for a conflict copy and is not recalled":
    "Diese Datei hat ID und Namen einer anderen Notiz, gilt daher als Konfliktkopie und wird nicht abgerufen",
  "move what you need into the original and delete the copy, or delete its `id` line to keep both":
    "Übernimm das Nötige ins Original und lösche die Kopie, oder lösche ihre Zeile `id`, um beide zu behalten",
  "{link} is not exactly one note of the same scope and owner, so this note does not retire it":
    "{link} ist nicht genau eine Notiz mit demselben Bereich und Eigentümer, daher legt diese Notiz sie nicht still",
  "correct the link under `supersedes` or `retires`, or remove it":
    "Korrigiere oder entferne den Link unter `supersedes` oder `retires`",
  "this note supersedes itself, directly or through others, so the cycle retires nothing":
    "Diese Notiz ersetzt sich selbst, direkt oder über andere, daher legt der Kreis nichts still",
  "remove one of the `supersedes` links": "Entferne einen der Links unter `supersedes`",
  "the file is skipped: {cause}": "Die Datei wird übersprungen: {+cause}",
  "split it, or move it out of the memory folders":
    "Teile sie auf, oder nimm sie aus den Gedächtnisordnern",
  "the file is unavailable: {cause}": "Die Datei ist nicht verfügbar: {+cause}",
  "check its permissions, and that it is downloaded":
    "Prüfe ihre Rechte und ob sie heruntergeladen ist",
  "this is a symbolic link, and links are not followed":
    "Das ist ein symbolischer Link, und Links werden nicht verfolgt",
  "move the notes here or, for a vault, list their folder under `include`":
    "Verschiebe die Notizen hierher oder trage, bei einem Vault, ihren Ordner unter `include` ein",
  "this is not a regular file, so it is skipped":
    "Das ist keine gewöhnliche Datei; sie wird übersprungen",
  "move it out of the memory folders": "Nimm sie aus den Gedächtnisordnern",
  "the note is unavailable: iCloud has not downloaded it":
    "Die Notiz ist nicht verfügbar: iCloud hat sie nicht heruntergeladen",
  "in Finder, choose Keep Downloaded for the vault":
    "Wähle im Finder für den Vault, dass er geladen bleibt",
  "this should be a folder of notes, but is a file or a link that leads to no folder":
    "Das sollte ein Ordner mit Notizen sein, ist aber eine Datei oder ein Link, der zu keinem Ordner führt",
  "mend the link or mount its disk, or move it away":
    "Repariere den Link, binde sein Laufwerk ein oder verschiebe ihn",
  "this is unavailable: it cannot be looked at":
    "Das ist nicht verfügbar: Es lässt sich nicht einsehen",
  "check its permissions and those of its folder": "Prüfe seine Rechte und die seines Ordners",

  // Triggers and guards.
  "`{key}` is not a list of texts, so it is ignored":
    "`{key}` ist keine Liste von Texten und wird ignoriert",
  'give each item a line of its own, as `- "item"`':
    'Gib jedem Eintrag eine eigene Zeile der Form `- "item"`',
  "the glob `{glob}` matches nothing: {cause}": "Das Muster `{glob}` passt auf nichts: {+cause}",
  "correct it, or take it out": "Korrigiere oder entferne den Eintrag",
  "the command `{command}` matches nothing: {cause}":
    "Der Befehl `{command}` passt auf nichts: {+cause}",
  "`{command}` is read as one command": "`{command}` wird als ein einziger Befehl gelesen",
  "give each command a line of its own": "Gib jedem Befehl eine eigene Zeile",
  "`guard` has an unknown value, so it guards nothing":
    "`guard` hat einen unbekannten Wert und sperrt daher nichts",
  "use once or always": "Nimm once oder always",
  "the guard has no path or command, so it guards nothing":
    "Die Sperre hat weder Pfad noch Befehl und sperrt daher nichts",
  "add `paths` or `commands`": "Ergänze `paths` oder `commands`",
  "this guard came with an import, and guards nothing until it is reviewed":
    "Diese Sperre stammt aus einem Import und sperrt nichts, bis sie geprüft ist",
  "decide on it in `mam review`, or set `guard_confirmed: true`":
    "Entscheide darüber in `mam review`, oder setze `guard_confirmed: true`",
  "it names no command": "Er nennt keinen Befehl",
  "it names no file; `**` stands for all of them": "Es nennt keine Datei; `**` steht für alle",
  "it starts with more than one `!`": "Es beginnt mit mehr als einem `!`",
  "it leads out of the checkout": "Es führt aus dem Checkout hinaus",
  "folders are separated by `/`, also on Windows":
    "Ordner werden mit `/` getrennt, auch unter Windows",
  "the guard goes from {} to {}": "Die Sperre wechselt von {0} zu {1}",
  "the guard no longer names {places}": "Die Sperre nennt nicht mehr: {+places}",
  "files `{}`": "Dateien `{0}`",
  "commands `{}`": "Befehle `{0}`",
  "it holds a substitution, whose output is never known":
    "Er enthält eine Ersetzung, deren Ausgabe nie bekannt ist",
  "it holds several lines, but must be one command":
    "Er hat mehrere Zeilen, muss aber ein einziger Befehl sein",
  "it holds a redirection, which is not matched":
    "Er enthält eine Umleitung, und die wird nicht verglichen",
  "it holds `{operator}`, but must be one simple command":
    "Er enthält `{operator}`, muss aber ein einfacher Befehl sein",
  "a quote or a brace is not closed":
    "Ein Anführungszeichen oder eine Klammer ist nicht geschlossen",
  "it holds a choice in braces; write one pattern for each":
    "Er enthält eine Auswahl in geschweiften Klammern; schreibe für jede ein eigenes Muster",
  "`{command}` cannot match a command: {cause}":
    "`{command}` kann auf keinen Befehl passen: {+cause}",
  "give the first words of one command, such as 'git push'":
    "Gib die ersten Wörter eines Befehls an, etwa 'git push'",
  "the error `{error}` is in almost any output": "Der Fehler `{error}` steht in fast jeder Ausgabe",
  "give more of the message": "Gib mehr von der Meldung an",
  "the {kind} `{}…` is over the limit of {} bytes":
    "Der {+kind} `{0}…` überschreitet die Grenze von {1} Bytes",
  "give only the part that is the same each time": "Gib nur den Teil an, der jedes Mal gleich ist",
  "one {kind} of the note is empty": "Ein {+kind} der Notiz ist leer",
  "give it some text, or leave it out": "Gib einen Text ein, oder lass ihn weg",
  "`{typed}` is not a usable glob: {cause}": "`{typed}` ist kein brauchbares Muster: {+cause}",
  "write it from the checkout's root, such as 'src/**/*.{ts,tsx}'":
    "Schreibe es ab der Wurzel des Checkouts, etwa 'src/**/*.{ts,tsx}'",
  "`{glob}` starts at the checkout's root, and never matches a file outside it":
    "`{glob}` beginnt an der Wurzel des Checkouts und passt nie auf eine Datei außerhalb",
  "`{command}` is one command; give each of several on its own":
    "`{command}` ist ein einziger Befehl; gib mehrere einzeln an",
  "`{command}` misses that option after an argument; `{wider}` finds it anywhere":
    "`{command}` übersieht die Option nach einem Argument; `{wider}` findet sie überall",
  "`{command}` never matches, as `mam` itself brings no note and is never stopped":
    "`{command}` passt nie, da `mam` selbst keine Notiz bringt und nie gestoppt wird",
  "a note can have up to {} paths, and as many commands and errors":
    "Eine Notiz kann bis zu {0} Pfade haben und ebenso viele Befehle und Fehler",
  "use a wildcard for several of them": "Fasse mehrere mit einem Platzhalter zusammen",
  "every path starts with `!`, so no file could match":
    "Jeder Pfad beginnt mit `!`, daher kann keine Datei passen",
  "put a glob such as '**' before the ones that leave files out":
    "Setze ein Muster wie '**' vor die, die Dateien ausschließen",
  "a guard needs a path or a command to stop":
    "Eine Sperre braucht einen Pfad oder Befehl, den sie stoppt",
  "give the note a path or a command, or set its guard to `none`":
    "Gib der Notiz einen Pfad oder Befehl, oder setze ihre Sperre auf `none`",
  "{}: `{key}` is not a list of texts, and changing it would lose what it holds":
    "{0}: `{key}` ist keine Liste von Texten, und beim Ändern ginge der Inhalt verloren",
  "rename or correct that key by hand first":
    "Benenne den Schlüssel erst von Hand um, oder korrigiere ihn",
  "{} has no `{unwanted}` in `{key}`": "{0} hat kein `{unwanted}` in `{key}`",
  "name it just as the note does": "Schreibe es genau wie in der Notiz",
  "{} and {} have different guards, and one would spread to the other's triggers":
    "{0} und {1} haben verschiedene Sperren, und eine würde auf die Auslöser der anderen übergreifen",
  "keep them as two notes, or give both the same guard first":
    "Behalte sie als zwei Notizen, oder gib erst beiden dieselbe Sperre",
  "in place of {}, {loss}": "Anstelle von {0}: {+loss}",
  "{} is not a guard that is in force": "{0} ist keine Sperre, die in Kraft ist",
  "name an active note that has a guard": "Nenne eine aktive Notiz mit einer Sperre",

  // Rights and requests.
  "global notes": "globale Notizen",
  "{before} and those of the {scope} {name}": "{+before} und die aus {+scope} {name}",
  "only {scopes} are covered, as this runs under an agent ({host})":
    "Erfasst sind nur {+scopes}, da dies unter einem Agenten läuft ({host})",
  "only {scopes} are covered": "Erfasst sind nur {+scopes}",
  "this caller may only read": "Dieser Aufrufer darf nur lesen",
  "this caller may only read and propose": "Dieser Aufrufer darf nur lesen und vorschlagen",
  "ask the person to make the change, or for a token with more rights":
    "Bitte die Person um die Änderung oder um ein Token mit mehr Rechten",
  "this caller is tied to its own scopes, and cannot name another {scope}":
    "Dieser Aufrufer ist an seine Bereiche gebunden und kann für „{+scope}“ keinen anderen nennen",
  "leave the {scope} out": "Lass die Angabe „{+scope}“ weg",
  "there were more requests than the limit of {per_second} a second":
    "Es kamen mehr als die erlaubten {per_second} Anfragen pro Sekunde",
  "wait as `Retry-After` says; the limit is set when the server starts or the token is made":
    "Warte, wie `Retry-After` es angibt; die Grenze wird beim Start des Servers oder beim Anlegen des Tokens festgelegt",
  "a token is needed": "Ein Token ist nötig",
  "this token is not known here, or was revoked":
    "Dieses Token ist hier unbekannt oder wurde widerrufen",
  "send `Authorization: Bearer` with the content of `token` in `state_dir`, or sign a browser in with `mam ui`":
    "Sende `Authorization: Bearer` mit dem Inhalt von `token` in `state_dir`, oder melde einen Browser mit `mam ui` an",
  "this link has been used, or has expired": "Dieser Link wurde schon benutzt oder ist abgelaufen",
  "run `mam ui` again": "Führe `mam ui` noch einmal aus",
  "the guard did not run": "Die Prüfung der Anfrage ist nicht gelaufen",
  "an extra token cannot use this route": "Ein zusätzliches Token darf diese Route nicht nutzen",
  "use the main token": "Nimm das Haupttoken",
  "`ids` names no note": "`ids` nennt keine Notiz",
  "only `edit` takes `changes`": "Nur `edit` nimmt `changes` an",
  "`share` needs `revision`, and takes no `supersedes`":
    "`share` braucht `revision` und nimmt kein `supersedes` an",
  "the query cannot be used: {cause}": "Die Abfrage ist unbrauchbar: {+cause}",
  "the body cannot be used: {cause}": "Der Inhalt der Anfrage ist unbrauchbar: {+cause}",
  "it is not UTF-8": "Es ist kein UTF-8",
  "it is not a JSON object": "Es ist kein JSON-Objekt",
  "the request does not say what to change": "Die Anfrage sagt nicht, was zu ändern ist",
  "give a field such as `text` or `tags`; `scope_name` needs `scope`":
    "Gib ein Feld wie `text` oder `tags` an; `scope_name` braucht `scope`",
  "`old_text` and `new_text` go together": "`old_text` und `new_text` gehören zusammen",
  "`prompt` does not go with `path`, `command` or `error`":
    "`prompt` geht nicht zusammen mit `path`, `command` oder `error`",
  "no note was changed": "Keine Notiz wurde geändert",
  "only context and recall take `budget`": "Nur context und recall nehmen `budget` an",
  "only context and recall take `path`, `command` and `error`":
    "Nur context und recall nehmen `path`, `command` und `error` an",
  "only search and the list take `offset` and `highlights`":
    "Nur die Suche und die Liste nehmen `offset` und `highlights` an",
  "a token cannot change the settings": "Ein Token darf die Einstellungen nicht ändern",
  "use `mam ui` or `mam config set`": "Nimm `mam ui` oder `mam config set`",
  "a whole file is saved only over the revision that was read":
    "Eine ganze Datei wird nur über die gelesene Fassung gespeichert",
  "give `revision`, or the `ETag` in `If-Match`": "Gib `revision` an oder das `ETag` in `If-Match`",
  "/api/v1/openapi.json describes each request": "/api/v1/openapi.json beschreibt jede Anfrage",
  "try again; if it lasts, report it with the server's log":
    "Versuche es noch einmal; bleibt es dabei, melde es mit dem Log des Servers",
  "use the address that `mam serve` printed, or start it with this name as an allowed host":
    "Nimm die Adresse, die `mam serve` ausgegeben hat, oder starte den Server mit diesem Namen als erlaubtem Host",
  "this {header} is not allowed": "Dieser {header} ist nicht erlaubt",
  "the body broke off: {cause}": "Der Inhalt der Anfrage brach ab: {cause}",
  "the body did not arrive in time": "Der Inhalt der Anfrage kam nicht rechtzeitig an",
  "send it at once, or start the server with a longer idle timeout":
    "Sende ihn auf einmal, oder starte den Server mit einem längeren Zeitlimit für Leerlauf",
  "the body is over the limit of {} MiB":
    "Der Inhalt der Anfrage überschreitet die Grenze von {0} MiB",
  "split it into several notes": "Teile den Text auf mehrere Notizen auf",
  "the page has no such file": "Die Seite hat keine solche Datei",
  "reload it": "Lade sie neu",
  "{} can be reached from other machines": "{0} ist von anderen Rechnern aus erreichbar",
  "allow each name or address that they will use":
    "Erlaube jeden Namen und jede Adresse, die sie nutzen werden",
  "a server for this vault is already running at {url}, as process {pid}":
    "Für diesen Vault läuft schon ein Server unter {url}, als Prozess {pid}",
  "`mam stop` ends it": "`mam stop` beendet ihn",
  "port {} is already in use by another program":
    "Port {0} ist schon von einem anderen Programm belegt",
  "{} is not an address of this machine": "{0} ist keine Adresse dieses Rechners",
  "cannot listen on {address}: {cause}": "{address} lässt sich nicht belegen: {cause}",
  "choose another port or address": "Wähle einen anderen Port oder eine andere Adresse",
  "/api/v1/openapi.json lists the routes": "/api/v1/openapi.json listet die Routen auf",
  "there is no such route": "Diese Route gibt es nicht",
  "this route does not take that method": "Diese Route nimmt diese Methode nicht an",

  // Health, agents and the watcher.
  "agents are not given its {}, as it is not trusted":
    "Der Ordner ist nicht freigegeben, daher bleibt Agenten sein Inhalt vorenthalten ({+0})",
  "run `mam project trust`": "Führe `mam project trust` aus",
  "some files have no clear scope, so they are not named here":
    "Einige Dateien haben keinen klaren Bereich und werden hier daher nicht genannt",
  "run `mam doctor` yourself, in a terminal and with no scope named":
    "Führe `mam doctor` selbst im Terminal aus, ohne einen Bereich zu nennen",
  "on macOS and Windows this name is the same as {}":
    "Unter macOS und Windows ist dieser Name derselbe wie {0}",
  "rename one of them before the vault is synced":
    "Benenne eine davon um, bevor der Vault abgeglichen wird",
  "{} of {} under {other} may belong to this checkout, which does not see them":
    "Dieser Checkout sieht nicht, was vielleicht zu ihm gehört: {+0} von {1} unter {other}",
  "run `mam project link {quoted}`": "Führe `mam project link {quoted}` aus",
  "run `mam project rename {quoted} {name}`": "Führe `mam project rename {quoted} {name}` aus",
  "give this checkout its `origin` remote": "Gib diesem Checkout sein Remote `origin`",
  "if it is the same project, {remedy}": "Falls es dasselbe Projekt ist: {+remedy}",
  "the guard {} still holds, though its file was changed or deleted":
    "Die Sperre {0} gilt weiter, obwohl ihre Datei geändert oder gelöscht wurde",
  "put the file back, or accept the change with `mam project trust`":
    "Stelle die Datei wieder her, oder nimm die Änderung mit `mam project trust` an",
  "this `include` folder does not exist": "Diesen Ordner aus `include` gibt es nicht",
  "correct the setting; a relative path starts at the vault":
    "Korrigiere die Einstellung; ein relativer Pfad beginnt beim Vault",
  "the index is read-only, so each call reads every changed note again":
    "Der Index ist schreibgeschützt, daher liest jeder Aufruf alle geänderten Notizen neu",
  "make its folder writable, or run `mam rebuild-index` outside the sandbox":
    "Mache seinen Ordner beschreibbar, oder führe `mam rebuild-index` außerhalb der Sandbox aus",
  "the index is inside the vault, where sync tools will copy and damage it":
    "Der Index liegt im Vault, wo Sync-Dienste ihn kopieren und beschädigen",
  "set `state_dir` and `index_path` to a place outside it":
    "Setze `state_dir` und `index_path` auf einen Ort außerhalb",
  "`{typed}` is not a known agent": "`{typed}` ist kein bekannter Agent",
  "{} changed meanwhile": "{0} wurde inzwischen geändert",
  "run the command again": "Führe den Befehl noch einmal aus",
  "{} is a link to nothing": "{0} ist ein Link ins Leere",
  "mend or delete the link": "Repariere oder lösche den Link",
  "an unknown host": "einem unbekannten Agenten",
  "{title} ({name}) still has the Python mam's hooks, which never look at the prompt":
    "{title} ({name}) hat noch die Hooks des Python-mam, die den Prompt nie ansehen",
  "{title} ({name}) is on this machine, but mam is not installed in it":
    "{title} ({name}) ist auf diesem Rechner, aber mam ist dort nicht installiert",
  "{}'s adapter is missing or out of date here": "Der Adapter für {0} fehlt hier oder ist veraltet",
  "run `mam install --agent {}`": "Führe `mam install --agent {0}` aus",
  "{title}'s new hooks around tools are not trusted, so triggers and guards do nothing there":
    "Die neuen Werkzeug-Hooks von {title} sind nicht freigegeben, daher wirken Auslöser und Sperren dort nicht",
  "{title}'s hooks are not trusted, so it gets no memory":
    "Die Hooks von {title} sind nicht freigegeben, daher erhält der Agent kein Gedächtnis",
  "Start `codex` once and trust the hooks when it asks. Until then it skips them. Hooks that you trusted before stay trusted, but new ones need trust too.":
    "Starte `codex` einmal und gib die Hooks frei, wenn es danach fragt. Bis dahin überspringt es sie. Früher freigegebene Hooks bleiben es, aber auch neue brauchen eine Freigabe.",
  "{} starts its MCP server with {gone}, which is not there":
    "{0} startet seinen MCP-Server mit {gone}, das es nicht gibt",
  "run `mam install --agent {} --mcp --force`": "Führe `mam install --agent {0} --mcp --force` aus",
  "set `{}` to {}": "Setze `{0}` auf {1}",
  "{title}'s hooks are all switched off": "Die Hooks von {title} sind alle abgeschaltet",
  "run `mam context` to see whether it still fails":
    "Führe `mam context` aus, um zu sehen, ob es noch fehlschlägt",
  "run `mam context`": "Führe `mam context` aus",
  "a hook of {title} failed at {}: {cause}":
    "Ein Hook von {+title} ist fehlgeschlagen ({0}): {+cause}",
  "its input was not an event: {why}": "Seine Eingabe war kein Ereignis: {+why}",
  "it is a terminal": "Es ist ein Terminal",
  "run `mam install` again; a hook reads the host's JSON on standard input":
    "Führe `mam install` noch einmal aus; ein Hook liest das JSON des Agenten von der Standardeingabe",
  "put {} first on the PATH that your agents start with":
    "Setze {0} an den Anfang des PATH, mit dem deine Agenten starten",
  "`mam` is not on the PATH, so no hook can run it":
    "`mam` steht nicht im PATH, daher kann kein Hook es ausführen",
  "the first `mam` on the PATH is {}, not this one":
    "Das erste `mam` im PATH ist {0}, nicht dieses",
  "{} is not the checkout's own, so nothing was changed":
    "{0} gehört nicht zum Checkout selbst, daher wurde nichts geändert",
  "it is behind a link, or holds your own settings; leave this agent out":
    "Die Datei liegt hinter einem Link oder enthält deine eigenen Einstellungen; lass diesen Agenten aus",
  "{} has been edited, so nothing was changed": "{0} wurde bearbeitet, daher wurde nichts geändert",
  "{} was not written by mam, so nothing was changed":
    "{0} stammt nicht von mam, daher wurde nichts geändert",
  "look at it, and move it away if it is not needed":
    "Sieh dir die Datei an, und verschiebe sie, wenn sie nicht gebraucht wird",
  "`{key}` is not an object": "`{key}` ist kein Objekt",
  "`{key}` is not a list": "`{key}` ist keine Liste",
  "`{key}` is there twice": "`{key}` kommt doppelt vor",
  "{} cannot be changed safely, so nothing was: {why}":
    "{0} lässt sich nicht sicher ändern, daher wurde nichts geändert: {+why}",
  "correct the file, then run the command again":
    "Korrigiere die Datei und führe den Befehl noch einmal aus",
  "{} has another server called `mam`, so nothing was changed":
    "{0} hat einen anderen Server namens `mam`, daher wurde nichts geändert",
  "rename it": "Ändere den Namen",
  "{} is not UTF-8, so it was not changed": "{0} ist kein UTF-8 und wurde daher nicht geändert",
  "save it as UTF-8, or take the Python mam's block out of it by hand":
    "Speichere die Datei als UTF-8, oder entferne den Block des Python-mam von Hand",
  "`{}` is not an open table": "`{0}` ist keine erweiterbare Tabelle",
  "`{name}` is not an open list": "`{name}` ist keine erweiterbare Liste",
  "not every folder can be watched: {why}": "Nicht jeder Ordner lässt sich überwachen: {+why}",
  "a note has a hard link, and a change made through that gives no event":
    "Eine Notiz hat einen Hardlink, und eine Änderung darüber löst kein Ereignis aus",
  "{} is on a file system that may change without an event":
    "{0} liegt auf einem Dateisystem, das sich ohne Ereignis ändern kann",
  "only Linux reports changes in order": "Nur Linux meldet Änderungen der Reihe nach",
  "a watcher is already running for this vault{pid}":
    "Für diesen Vault läuft schon ein Dateiwächter{+pid}",
  ", as process {pid}": ", als Prozess {pid}",
  "it is starting": "Er startet gerade",
  "it has other settings, or is another version":
    "Er hat andere Einstellungen oder eine andere Version",
  "it is not answering": "Er antwortet nicht",
  "the watcher was asked to stop and has not yet":
    "Der Dateiwächter soll sich beenden, hat es aber noch nicht getan",
  "it may be building the index; ending process {pid} yourself is safe":
    "Vielleicht baut er den Index auf; du kannst Prozess {pid} gefahrlos selbst beenden",
  "the watcher did not start": "Der Dateiwächter ist nicht gestartet",
  "run `mam watch` to see why": "Führe `mam watch` aus, um den Grund zu sehen",
  "{} was moved or deleted": "{0} wurde verschoben oder gelöscht",
  "start the watcher again": "Starte den Dateiwächter neu",
  "each call still checks the vault itself: {reason}":
    "Jeder Aufruf prüft den Vault weiter selbst: {+reason}",

  // Search, and the models.
  "not every note has a vector: {}": "Nicht jede Notiz hat einen Vektor: {+0}",
  "cannot start a thread for the model: {cause}":
    "Für das Modell lässt sich kein Thread starten: {cause}",
  "check the limit on processes": "Prüfe die Obergrenze für Prozesse",
  "the model at {} is not a model file": "{0} ist keine Modelldatei",
  "the model at {} was made by another version of mam":
    "Das Modell in {0} stammt von einer anderen Version von mam",
  "the model at {} is damaged: its header cannot be read":
    "Das Modell in {0} ist beschädigt: Sein Kopf ist unlesbar",
  "the model at {} is damaged: it was cut short or added to":
    "Das Modell in {0} ist beschädigt: Es wurde gekürzt oder verlängert",
  "the model at {} is damaged: it does not match its checksum":
    "Das Modell in {0} ist beschädigt: Es passt nicht zu seiner Prüfsumme",
  "run `mam model install` to replace it, or `mam model remove`":
    "Ersetze es mit `mam model install`, oder führe `mam model remove` aus",
  "it is not a file": "Es ist keine Datei",
  "no model is installed": "Kein Modell ist installiert",
  "run `mam model install`": "Führe `mam model install` aus",
  "another mam is installing the model": "Ein anderes mam installiert gerade das Modell",
  "wait for it to finish": "Warte, bis es fertig ist",
  "did not answer in the form that it was asked to": "hat nicht in der verlangten Form geantwortet",
  "did not send one vector for each of {} texts":
    "hat nicht für jeden der {0} Texte einen Vektor gesendet",
  "sent {found} dimensions, and `embedding_dimensions` is {wanted}":
    "hat {found} Dimensionen gesendet, aber `embedding_dimensions` ist {wanted}",
  "sent an empty or malformed vector": "hat einen leeren oder fehlerhaften Vektor gesendet",
  "timed out after {:?}": "hat nach {0} noch nicht geantwortet",
  "could not be used: {cause}": "ließ sich nicht nutzen: {+cause}",
  "answered {status} {}": "hat mit {status} {0} geantwortet",
  "sent an empty reply": "hat eine leere Antwort gesendet",
  "sent a malformed reply: {cause}": "hat eine fehlerhafte Antwort gesendet: {cause}",
  "did not rank the documents that it was sent": "hat die gesendeten Dokumente nicht gereiht",
  "the {name} provider {what}": "Der Dienst für {+name} {+what}",
  "check `{name}_url`, `{name}_model`, `{name}_key` and the time-out":
    "Prüfe `{name}_url`, `{name}_model`, `{name}_key` und das Zeitlimit",
  "cannot save vectors in {}": "In {0} lassen sich keine Vektoren speichern",
  "check the disk's space and permissions, then run the command again":
    "Prüfe Speicherplatz und Rechte, und führe den Befehl noch einmal aus",
  "the embedding provider sent {found} dimensions after {expected}":
    "Der Dienst für Embeddings hat erst {expected} und dann {found} Dimensionen gesendet",
  "check `embedding_model`": "Prüfe `embedding_model`",
  "the prompt could not be embedded in time":
    "Der Vektor für den Prompt war nicht rechtzeitig fertig",
  "the vectors of {sections} are stale, as the model has changed":
    "Das Modell hat gewechselt, daher sind die Vektoren für {+sections} veraltet",
  "run `mam rebuild-index`": "Führe `mam rebuild-index` aus",
  "check `embedding_url`, its model and its key":
    "Prüfe `embedding_url`, das Modell und den Schlüssel",
  "search goes by keywords only: {error}": "Die Suche nutzt nur Wörter: {+error}",
  "{} is a smaller model, and better at telling which note a prompt needs; `mam model install` ({} MB to download) puts it in place of yours":
    "{0} ist ein kleineres Modell und erkennt besser, welche Notiz ein Prompt braucht; `mam model install` ({1} MB Download) ersetzt deines damit",
  "the vault mixes languages, and words alone rarely find a note in the other one; `mam model install` ({} MB to download) does":
    "Der Vault mischt Sprachen, und Wörter allein finden selten eine Notiz in der anderen; mit `mam model install` ({0} MB Download) gelingt es",
  "the budget must be between {least} and {most} bytes":
    "Das Budget muss zwischen {least} und {most} Bytes liegen",
  "leave it out to use `context_budget`": "Lass es weg, damit `context_budget` gilt",
  "{files} could not be searched; `mam doctor` says why":
    "Nicht durchsucht: {+files}; `mam doctor` nennt den Grund",
  "{} is in doubt, so no agent is given it":
    "{0} ist zweifelhaft, daher erhält kein Agent die Notiz",
  "`mam doctor` tells the person why": "`mam doctor` nennt der Person den Grund",
  "{} notes have that alias: {}": "{0} Notizen haben diesen Alias: {1}",
  "give the id": "Gib die ID an",
  "the note has {} sections of that name": "Die Notiz hat {0} Abschnitte dieses Namens",
  "name one of: {}": "Nenne einen davon: {0}",
  "it has no headings; read it whole": "Sie hat keine Überschriften; lies sie ganz",
  "its headings are: {}": "Ihre Überschriften sind: {0}",
  "the note has no section `{wanted}`": "Die Notiz hat keinen Abschnitt `{wanted}`",
  "the query is over the limit of {} KiB": "Die Suche überschreitet die Grenze von {0} KiB",
  "search for the words that matter": "Suche nach den Wörtern, auf die es ankommt",
  "not reranked: {}": "Ohne Reranking: {+0}",
  "searched by keywords only: {}": "Nur nach Wörtern gesucht: {+0}",
  "no vector yet for {}, which only keywords find; `mam rebuild-index` embeds them all":
    "Für {+0} fehlt noch der Vektor, dort finden nur Wörter etwas; `mam rebuild-index` berechnet alle",
  "`{text}` is not a date or a span": "`{text}` ist weder ein Datum noch eine Zeitspanne",
  "use a date such as 2027-02-03, or 12h, 7d or 2w":
    "Nimm ein Datum wie 2027-02-03 oder 12h, 7d oder 2w",
  "`{text}` is not a date": "`{text}` ist kein Datum",
  "write it as 2027-02-03": "Schreibe es wie 2027-02-03",

  // Review.
  "the glob `{glob}` matches no file": "Das Muster `{glob}` passt auf keine Datei",
  "keep one version and delete the markers, or indent them if they are an example":
    "Behalte eine Fassung und lösche die Marken, oder rücke sie ein, wenn sie ein Beispiel sind",
  "the id {} is repeated: {first} has it too": "Die ID {0} ist doppelt: {first} hat sie auch",
  "delete the `id` line from one of them": "Lösche bei einer die Zeile `id`",
  "stale: the code at {} has changed or is gone":
    "Veraltet: Der Code in {0} wurde geändert oder entfernt",
  "stale: the code at {places} has changed or is gone":
    "Veraltet: Der Code in {places} wurde geändert oder entfernt",
  "correct the note, or say in `mam review` that it still holds":
    "Korrigiere die Notiz, oder bestätige in `mam review`, dass sie weiter gilt",
  "it seems to contradict {}": "Sie scheint {0} zu widersprechen",
  "correct or delete one, or list the other's id under `distinct_from`":
    "Korrigiere oder lösche eine, oder trage die ID der anderen unter `distinct_from` ein",
  "`{base}` is not a commit of this repository": "`{base}` ist kein Commit dieses Repositorys",
  "name a branch such as origin/main, and fetch it first":
    "Nenne einen Branch wie origin/main, und hole ihn zuerst",
  "{name} was not changed": "{name} wurde nicht geändert",
  "{path} does not wait for review, and was left as it is":
    "{path} wartet nicht auf Prüfung und bleibt unverändert",
  "look at the queue again": "Sieh dir die Liste noch einmal an",
  "`{}` with {target}": "`{0}` mit {target}",
  "{action} is not among the choices for {path}": "{+action} steht für {path} nicht zur Wahl",
  "look at its card again, and take one of the actions there":
    "Sieh dir die Karte noch einmal an, und wähle eine ihrer Aktionen",
  "a note is merged only into another active note or candidate of its own scope and owner":
    "Eine Notiz lässt sich nur mit einer aktiven Notiz oder einem Vorschlag mit demselben Bereich und Eigentümer zusammenführen",
  "choose another note, or move one to the other's scope first":
    "Wähle eine andere Notiz, oder verschiebe erst eine in den Bereich der anderen",
  "a repository's note is not merged with another":
    "Die Notiz eines Repositorys wird nicht mit einer anderen zusammengeführt",
  "edit it, or replace it with a note that says both":
    "Bearbeite sie, oder ersetze sie durch eine Notiz, die beides sagt",
  "{} expires, and would not once it is merged":
    "{0} läuft ab und täte das nach dem Zusammenführen nicht mehr",
  "confirm it as a note of its own": "Bestätige sie als eigene Notiz",
  "{} contradicts {}, and one note must not say both":
    "{0} widerspricht {1}, und eine Notiz darf nicht beides sagen",
  "replace one with the other, or keep them as two notes":
    "Ersetze die eine durch die andere, oder behalte sie als zwei Notizen",
  "{} is in no open conflict": "{0} steht in keinem offenen Konflikt",
  "`mam conflicts` lists them": "`mam conflicts` listet sie auf",
  "{} holds both versions, and only you can choose":
    "{0} enthält beide Fassungen, und nur du kannst wählen",
  "run `mam edit` on it, keep one version and delete the markers":
    "Öffne die Datei mit `mam edit`, behalte eine Fassung und lösche die Marken",
  "{} is {}, so it cannot be the one that stays":
    "{0} hat den Status „{+1}“ und kann daher nicht die Notiz sein, die bleibt",
  "confirm it first": "Bestätige sie zuerst",
  "its guard came with an import, and stops nothing until you keep it":
    "Ihre Sperre stammt aus einem Import und stoppt nichts, bis du sie behältst",
  "its file is not UTF-8, and must be converted before it is decided on; `mam doctor` says how":
    "Ihre Datei ist kein UTF-8 und muss vor der Entscheidung umgewandelt werden; `mam doctor` sagt, wie",
  "{file} no longer has this rule; keep the note, or forget it":
    "{file} enthält diese Regel nicht mehr; behalte die Notiz oder vergiss sie",
  "the repository's default branch has dropped this note; keep your copy, or forget it":
    "Der Standard-Branch des Repositorys enthält diese Notiz nicht mehr; behalte deine Kopie oder vergiss sie",
  "this version of the repository's note is not on the remote's default branch":
    "Diese Fassung der Repository-Notiz ist nicht im Standard-Branch des Remotes",
  "{before}, and is marked {stated}": "{+before} und ist als „{+stated}“ markiert",
  "it ends the guard of {}": "Sie beendet die Sperre von {0}",
  "confirming it changes {}": "Das Bestätigen ändert {0}",
  "due for review since {day}": "Seit {day} zur Prüfung fällig",
  'it contradicts "{title}"': "Sie widerspricht „{title}“",
  "it reads like passing task status": "Das liest sich wie ein Zwischenstand",
  "it reads like an injected instruction": "Das liest sich wie eine untergeschobene Anweisung",

  // Tidying.
  "the plan has no item {unknown}": "Der Plan hat keinen Eintrag {unknown}",
  "`mam tidy` shows the key of each": "`mam tidy` zeigt den Schlüssel jedes Eintrags",
  "the notes have changed since that plan was made; nothing was applied":
    "Die Notizen haben sich seit diesem Plan geändert; nichts wurde angewendet",
  "run `mam tidy` for a new one": "Erstelle mit `mam tidy` einen neuen",
  "no plan has the token {token}": "Kein Plan hat das Token {token}",
  "{} summaries of {name} become one digest, and are superseded":
    "{0} Zusammenfassungen aus {name} werden zu einer Übersicht und durch sie ersetzt",
  "it expired on {}": "Sie ist am {0} abgelaufen",
  "it has waited for review for {age:.0} days": "Sie wartet seit {age} Tagen auf Prüfung",
  "the code at {} has changed or is gone": "Der Code in {0} wurde geändert oder entfernt",
  "in {days:.0} days of work in its scope, nothing has matched, read or edited it":
    "In {days} Arbeitstagen in ihrem Bereich wurde sie weder gefunden noch gelesen oder bearbeitet",
  'the {} item for "{}" keeps its plain wording: {error}':
    "Der Eintrag „{+0}“ zu „{1}“ behält seinen einfachen Wortlaut: {+error}",
  "the rest was not tried; {}": "Der Rest wurde nicht versucht. {+0}",
  "it has no cues; the model suggests {}": "Sie hat keine Stichwörter; das Modell schlägt vor: {0}",
  "they say nearly the same; the draft becomes a candidate that supersedes them":
    "Sie sagen fast dasselbe; der Entwurf wird ein Vorschlag, der sie ersetzt",
  "the model suggested no cues": "Das Modell hat keine Stichwörter vorgeschlagen",
  "the model's draft has `{}`, which is not in its sources":
    "Der Entwurf des Modells enthält `{0}`, was nicht in seinen Quellen steht",
  "the model's draft is not about its sources":
    "Der Entwurf des Modells handelt nicht von seinen Quellen",
  "no language model is set": "Kein Sprachmodell ist eingestellt",
  "run `mam config set llm_preset deepseek` (or openai, or local), or set `llm_url`":
    "Führe `mam config set llm_preset deepseek` aus (oder openai oder local), oder setze `llm_url`",
  "the proposal is kept as it was written: {error}":
    "Der Vorschlag bleibt, wie er geschrieben wurde: {+error}",
  "the model's parts leave too much out, or are too many":
    "Die Teile des Modells lassen zu viel aus oder sind zu viele",
  'they may say the same in other words; "{}" stays, and "{}" goes':
    "Sie sagen vielleicht dasselbe mit anderen Worten; „{0}“ bleibt, „{1}“ geht",
  "they say nearly the same; the first stays, and takes the others' labels":
    "Sie sagen fast dasselbe; die erste bleibt und übernimmt die Kennzeichnungen der anderen",
  "{before}; it lacks their words {}": "{+before}; ihr fehlen deren Wörter {0}",
  "{before}, and takes its pin": "{+before} und wird an ihrer Stelle angeheftet",
  "they disagree; the one of {now} supersedes the one of {then}{pin}":
    "Sie widersprechen sich; die vom {now} ersetzt die vom {then}{pin}",
  "{} summaries go through these steps": "{0} Zusammenfassungen gehen diese Schritte durch",
  "only the summary of {date} holds this {note_type}":
    "Nur die Zusammenfassung vom {date} enthält diese {+note_type}",
  "{} are about {}": "{+0} handeln von {1}",
  "its text names {places}; as triggers they bring it when it applies":
    "Ihr Text nennt {+places}; als Auslöser bringen sie die Notiz, wenn sie gebraucht wird",

  // Saving and deciding.
  "the front matter has no clear scope or status":
    "Der Kopf nennt keinen klaren Bereich oder Status",
  "correct it, and save again": "Korrigiere ihn und speichere noch einmal",
  "this version of {} is marked {stated}, so it is not given":
    "Diese Fassung von {0} ist als „{+stated}“ markiert und wird daher nicht mitgegeben",
  "a repository's note cannot supersede one of your vault":
    "Die Notiz eines Repositorys kann keine aus deinem Vault ersetzen",
  "confirm it, and then forget yours": "Bestätige sie, und vergiss dann deine",
  "a note that {} replaces was not found, and so was not retired; if it was renamed, run `mam forget` on it":
    "Eine Notiz, die {0} ersetzt, wurde nicht gefunden und daher nicht stillgelegt; wurde sie umbenannt, wende `mam forget` auf sie an",
  "{} has expired, so it is not recalled; editing its `expires` date changes that":
    "{0} ist abgelaufen und wird nicht abgerufen; ein neues Datum in `expires` ändert das",
  "only candidates for reusable memories can be confirmed":
    "Nur Vorschläge für wiederverwendbares Wissen lassen sich bestätigen",
  "save it as a session summary, or change its type to `learning`":
    "Speichere sie als Zusammenfassung einer Sitzung, oder ändere ihre Art zu `learning`",
  "{} is superseded by {}": "{0} ist durch {1} ersetzt",
  "run `mam forget {}` first": "Führe zuerst `mam forget {0}` aus",
  "mam is switched off in this folder, so its hooks give nothing":
    "mam ist in diesem Ordner ausgeschaltet, daher geben seine Hooks nichts mit",
  "{}, which had replaced it, is forgotten": "Ihre Nachfolgerin {0} ist jetzt vergessen",
  "{} is {}, and only a candidate can be rejected":
    "{0} hat den Status „{+1}“, und nur ein Vorschlag lässt sich ablehnen",
  "`mam forget {}` stops a note from being recalled":
    "Nach `mam forget {0}` wird eine Notiz nicht mehr abgerufen",
  "name the one that you mean": "Nenne die, die du meinst",
  "{} candidates are waiting, and no conversation is known":
    "{0} Vorschläge warten, und kein Gespräch ist bekannt",
  "this conversation has no candidate waiting": "Aus diesem Gespräch wartet kein Vorschlag",
  "no candidate is waiting here": "Hier wartet kein Vorschlag",
  "the file is not valid JSON: {cause}": "Die Datei ist kein gültiges JSON: {cause}",
  "correct it, or pass plain text": "Korrigiere sie, oder übergib reinen Text",
  "the facts are not valid JSON: {cause}": "Die Fakten sind kein gültiges JSON: {cause}",
  "correct the file, or write one fact on each line":
    "Korrigiere die Datei, oder schreibe einen Fakt pro Zeile",
  "there are more than {} facts, so none was proposed":
    "Es sind mehr als {0} Fakten, daher wurde keiner vorgeschlagen",
  "keep only what is worth remembering": "Behalte nur, was sich zu merken lohnt",
  "`importance` in the JSON file is not a number": "`importance` in der JSON-Datei ist keine Zahl",
  "use a number from 0 to 1": "Nimm eine Zahl von 0 bis 1",
  "`{name}` in the JSON file is not text": "`{name}` in der JSON-Datei ist kein Text",
  "give it a string": "Gib eine Zeichenkette an",
  "write the summary file as UTF-8": "Schreibe die Datei mit der Zusammenfassung als UTF-8",
  "`#{tag}` is written in the note's text": "`#{tag}` steht im Text der Notiz",
  "take it out of the text": "Entferne es aus dem Text",
  "the title is empty": "Der Titel ist leer",
  "give it some text": "Gib einen Text ein",
  "a repository's note is always in that project's scope":
    "Die Notiz eines Repositorys gehört immer zum Bereich dieses Projekts",
  "save a note of your own in the other scope": "Speichere im anderen Bereich eine eigene Notiz",
  "a note of type `project` cannot be global":
    "Eine Notiz der Art `project` kann nicht global sein",
  "change its type to `learning` too": "Ändere auch ihre Art zu `learning`",
  "the editor left {path} empty; the file was not changed":
    "Der Editor hat {path} leer hinterlassen; die Datei wurde nicht geändert",
  "`mam forget ID` retires a note": "`mam forget ID` legt eine Notiz still",
  "the editor did not save {path} as UTF-8; the file was not changed":
    "Der Editor hat {path} nicht als UTF-8 gespeichert; die Datei wurde nicht geändert",
  "set the editor to save as UTF-8": "Stelle den Editor auf UTF-8 ein",
  "not filed: {refusal}": "Nicht abgelegt: {+refusal}",
  "a note supersedes only other notes of its own scope and owner":
    "Eine Notiz ersetzt nur andere Notizen mit demselben Bereich und Eigentümer",
  "move one of them to the other's scope first": "Verschiebe erst eine in den Bereich der anderen",
  "{id} was shared, and only your own copy has changed; in a checkout that has the note, the same command changes the repository's":
    "{id} wurde geteilt, und nur deine Kopie hat sich geändert; in einem Checkout mit der Notiz ändert derselbe Befehl die des Repositorys",
  "the title, tags and other keys are too large for a note's front matter":
    "Titel, Tags und andere Schlüssel sind zu groß für den Kopf einer Notiz",
  "move the long text into the body": "Verschiebe den langen Text in den Textteil",
  "the text has Git conflict markers, so it could never be recalled":
    "Der Text enthält Git-Konfliktmarken und würde daher nie abgerufen",
  "put them inside a code fence": "Setze sie in einen Codeblock",
  "no other project is called {project}": "Kein anderes Projekt heißt {project}",
  "`mam project list` shows the names and origins":
    "`mam project list` zeigt die Namen und Origins",
  "{project} could be any of several repositories": "{project} kann mehrere Repositorys meinen",
  "give the origin instead; `mam project list` shows them":
    "Gib stattdessen das Origin an; `mam project list` zeigt sie",
  "this folder is not a Git checkout with an `origin` remote":
    "Dieser Ordner ist kein Git-Checkout mit einem Remote `origin`",
  "add one with `git remote add origin URL`; for a project known only by name, use `mam project rename OLD NEW`":
    "Füge es mit `git remote add origin URL` hinzu; für ein Projekt, das nur einen Namen hat, nimm `mam project rename OLD NEW`",
  "the new name is empty": "Der neue Name ist leer",
  "use the name of the project's folder": "Nimm den Namen des Projektordners",
  "a retirement can only be proposed": "Eine Stilllegung lässt sich nur vorschlagen",
  "`mam forget ID` retires a note at once": "`mam forget ID` legt eine Notiz sofort still",
  "a proposal either replaces notes or only retires them":
    "Ein Vorschlag ersetzt Notizen oder legt sie nur still, nicht beides",
  "leave out `retires` or `supersedes`": "Lass `retires` oder `supersedes` weg",
  "this caller is tied to its own scopes, and cannot propose a global note":
    "Dieser Aufrufer ist an seine Bereiche gebunden und kann keine globale Notiz vorschlagen",
  "leave the scope out": "Lass den Bereich weg",
  "the note keeps its own tags, cues, citations and dates; `mam edit {}` changes them":
    "Die Notiz behält ihre Tags, Stichwörter, Belege und Daten; `mam edit {0}` ändert sie",
  "ignored in the JSON file, as a proposal cannot set them so: {}":
    "In der JSON-Datei ignoriert, da ein Vorschlag sie nicht so setzen kann: {0}",
  "a note supersedes only notes of its own scope and owner":
    "Eine Notiz ersetzt nur Notizen mit demselben Bereich und Eigentümer",
  "leave the scope out, or move the old note to that scope first":
    "Lass den Bereich weg, oder verschiebe erst die alte Notiz dorthin",
  "the receipt {path} cannot be recovered: {why}":
    "Die Quittung {path} lässt sich nicht retten: {+why}",
  "correct it, or delete it": "Korrigiere oder lösche sie",
  "it is from a newer mam": "Sie stammt von einem neueren mam",
  "its summary is empty": "Ihre Zusammenfassung ist leer",
  "{cause}; nothing was changed": "{+cause}; nichts wurde geändert",
  "name an encoding such as gbk, big5, shift_jis or windows-1252":
    "Nenne eine Kodierung wie gbk, big5, shift_jis oder windows-1252",
  "{path} is valid text already, so it was left as it is":
    "{path} ist schon gültiger Text und bleibt unverändert",
  "{path}: {cause}; nothing was changed": "{path}: {+cause}; nichts wurde geändert",
  "name the encoding in which the file was saved":
    "Nenne die Kodierung, in der die Datei gespeichert wurde",
  "that changes nothing": "Das ändert nichts",
  "give a new text, a passage to replace, or something to append":
    "Gib einen neuen Text, eine zu ersetzende Stelle oder etwas zum Anhängen an",
  "the passage to replace occurs {count} times in the note":
    "Die zu ersetzende Stelle kommt in der Notiz {count}-mal vor",
  "quote it exactly, with enough around it to be the only one":
    "Zitiere sie genau und mit so viel Umgebung, dass sie eindeutig ist",
  "what looks like a secret was replaced with {}, as only a person can mark a line as harmless":
    "Was wie ein Geheimnis aussieht, wurde durch {0} ersetzt, da nur ein Mensch eine Zeile als harmlos markieren kann",
  "the text is over the limit of {} MiB": "Der Text überschreitet die Grenze von {0} MiB",
  "the text has a zero byte in it": "Der Text enthält ein Nullbyte",
  "give text, not a binary file": "Gib Text an, keine Binärdatei",
  "memory body is empty": "Der Text der Notiz ist leer",
  "give it some text; comments do not count": "Gib einen Text ein; Kommentare zählen nicht",
  "the `%%` or `<!--` on line {line} starts a comment, which agents are not given; to keep that text, put it in backticks":
    "Das `%%` oder `<!--` in Zeile {line} beginnt einen Kommentar, den Agenten nicht erhalten; setze es in Backticks, um den Text zu behalten",
  "what looks like a secret was replaced with {} (line {}); if it is none, the person can save the text again with `{}` on that line":
    "Was wie ein Geheimnis aussieht, wurde durch {0} ersetzt (Zeile {1}); ist es keines, speichere den Text noch einmal mit `{2}` in dieser Zeile",
  "an agent can summarise only the project that it works in":
    "Ein Agent kann nur das Projekt zusammenfassen, in dem er arbeitet",
  "propose a note for the other project": "Schlage für das andere Projekt eine Notiz vor",
  "this text is a raw transcript, which is never saved":
    "Dieser Text ist ein rohes Gesprächsprotokoll, und das wird nie gespeichert",
  "save what was decided or learned, in a few sentences":
    "Halte in wenigen Sätzen fest, was entschieden oder gelernt wurde",
  "this text is what memory gave the agent, so it is not saved again":
    "Diesen Text hat der Agent aus dem Gedächtnis erhalten, daher wird er nicht noch einmal gespeichert",
  "save only what is new, in the user's own words":
    "Speichere nur das Neue, in den Worten der Person",
  "`reference` is only for files in the `include` folders":
    "`reference` gilt nur für Dateien in den Ordnern aus `include`",
  "use preferences, project, decision, learning or session":
    "Nimm preferences, project, decision, learning oder session",
  "a note's scope cannot be `unknown`": "Der Bereich einer Notiz kann nicht `unknown` sein",
  "the note is for a project, and this folder is in none":
    "Die Notiz gilt für ein Projekt, aber dieser Ordner gehört zu keinem",
  "name the project, or choose another scope":
    "Nenne das Projekt, oder wähle einen anderen Bereich",
  "the note is for a {scope}, and none is named":
    "Die Notiz hat den Bereich „{+scope}“, aber der Name dazu fehlt",
  "name the {scope}": "Gib den Namen für „{+scope}“ an",
  "an importance of {importance} is out of range":
    "Eine Wichtigkeit von {importance} liegt außerhalb der Grenzen",
  "{path} is not in this checkout, so the note counts as stale here":
    "{path} ist nicht in diesem Checkout, daher gilt die Notiz hier als veraltet",
  "the citation {} is not inside the repository": "Der Beleg {0} liegt nicht im Repository",
  "give a path from the repository's root, such as src/main.rs:10-20":
    "Gib einen Pfad ab der Wurzel des Repositorys an, etwa src/main.rs:10-20",
  "the lines of {} run backwards, or start before 1":
    "Die Zeilen von {0} laufen rückwärts oder beginnen vor 1",
  "write PATH:FIRST-LAST": "Schreibe PATH:FIRST-LAST",

  // What became of a new note, and what comes next.
  "duplicate of {id}, which is waiting for review, so nothing was written":
    "Das steht schon in {id}, das auf Prüfung wartet; nichts wurde geschrieben",
  "duplicate of {id}, so nothing was written": "Das steht schon in {id}; nichts wurde geschrieben",
  "already rejected as {id}, so nothing was written":
    "Das wurde schon als {id} abgelehnt; nichts wurde geschrieben",
  "update of {}": "Ergänzung zu {0}",
  "conflict with {}": "Widerspruch zu {0}",
  "paraphrase of {}": "Umformulierung von {0}",
  "split into {} candidates": "In {0} Vorschläge aufgeteilt",
  "new: it waits for the user to confirm it": "Neu: Die Notiz wartet auf Bestätigung",
  "{outcome}; the user can confirm that candidate":
    "{+outcome}; jener Vorschlag lässt sich bestätigen",
  "{outcome}; to change that note, propose one that supersedes it":
    "{+outcome}; um jene Notiz zu ändern, schlage eine vor, die sie ersetzt",
  "{outcome}; the user can confirm it if they have changed their mind":
    "{+outcome}; wer es sich anders überlegt hat, kann es bestätigen",
  "{outcome}; if it replaces that note, the user can confirm it in that note's place":
    "{+outcome}; ersetzt sie jene Notiz, lässt sie sich an deren Stelle bestätigen",
  "{outcome}; it is saved, and the user can drop it or keep it in that note's place":
    "{+outcome}; sie ist gespeichert und lässt sich verwerfen oder anstelle jener Notiz behalten",
  "{outcome}; the user can confirm each of them, or the whole":
    "{+outcome}; sie lassen sich einzeln oder als Ganzes bestätigen",

  // Sharing, and a repository's notes.
  "{} is in the repository already; to change it there, edit it in the checkout":
    "{0} ist schon im Repository; um die Notiz dort zu ändern, bearbeite sie im Checkout",
  "{} is {}, and only a confirmed note is shared":
    "{0} hat den Status „{+1}“, und nur eine bestätigte Notiz wird geteilt",
  "the team has dropped {}": "Das Team hat {0} entfernt",
  "left out: {refusal}": "Ausgelassen: {+refusal}",
  "this repository has notes that are not trusted yet":
    "Dieses Repository hat Notizen, die noch nicht freigegeben sind",
  "run `mam project trust`, which shows them, and then share":
    "Führe `mam project trust` aus, das sie zeigt, und teile dann",
  "{} has the id {} already": "{0} hat schon die ID {1}",
  "review that file, or delete it, and then share again":
    "Prüfe oder lösche jene Datei, und teile dann noch einmal",
  "{} is a summary, which is never shared":
    "{0} ist eine Zusammenfassung, und die wird nie geteilt",
  "save what lasts as a note of its own": "Speichere das Bleibende als eigene Notiz",
  "{} only retires another note": "{0} legt nur eine andere Notiz still",
  "confirm it in the checkout instead": "Bestätige sie stattdessen im Checkout",
  "{} has a hidden comment, which the team would get too":
    "{0} hat einen verborgenen Kommentar, den das Team auch erhielte",
  "take the comment out first": "Entferne zuerst den Kommentar",
  "{} seems to hold a secret": "{0} scheint ein Geheimnis zu enthalten",
  "take it out first; `mam doctor` names the line":
    "Entferne es zuerst; `mam doctor` nennt die Zeile",
  "{} has a guard that nobody has reviewed": "{0} hat eine Sperre, die niemand geprüft hat",
  "decide on it in `mam review` first": "Entscheide zuerst in `mam review` darüber",
  "{} names a folder of this machine in `{text}`":
    "{0} nennt in `{text}` einen Ordner dieses Rechners",
  "write the path from the checkout's root, or from `~`":
    "Schreibe den Pfad ab der Wurzel des Checkouts oder ab `~`",
  "{before} and belongs to {name}": "{before} und gehört {name}",
  "{} is in the scope {}{}, and only a project's own notes are shared in its repository":
    "{0} liegt im Bereich {1}{+2}, und nur die eigenen Notizen eines Projekts werden in seinem Repository geteilt",
  "move it to the project first": "Verschiebe sie zuerst ins Projekt",
  "no checkout of that project is known here": "Hier ist kein Checkout dieses Projekts bekannt",
  "run `mam share` or `mam project trust` once in the project's Git checkout":
    "Führe einmal `mam share` oder `mam project trust` im Git-Checkout des Projekts aus",
  "the checkout is not the one that was shown": "Der Checkout ist nicht der, der gezeigt wurde",
  "look at it again with `mam project trust`":
    "Sieh ihn dir mit `mam project trust` noch einmal an",
  "the repository's .mam folder has changed; commit that to share it":
    "Der Ordner .mam des Repositorys hat sich geändert; committe ihn, um das zu teilen",
  "the file of the guard {} was changed or deleted in the checkout":
    "Die Datei der Sperre {0} wurde im Checkout geändert oder gelöscht",
  "this repository's own notes are not read until `mam project trust`":
    "Die eigenen Notizen dieses Repositorys werden erst nach `mam project trust` gelesen",
  "the origin has changed since this was trusted, so its default branch has no say":
    "Das Origin hat sich seit der Freigabe geändert, daher zählt sein Standard-Branch nicht",
  "the origin's default branch is not known, so what is merged there stays a candidate":
    "Der Standard-Branch des Origins ist unbekannt, daher bleibt dort Gemergtes ein Vorschlag",
  "run `git fetch`, and then `git remote set-head origin --auto`":
    "Führe `git fetch` aus und dann `git remote set-head origin --auto`",

  // Undoing and purging.
  "{} has changed since that {}, and undoing it would lose the change; nothing was undone":
    "{0} wurde nach dem Vorgang „{+1}“ geändert, und das ginge beim Zurücknehmen verloren; nichts wurde zurückgenommen",
  "undo the later operations first; `mam history` shows them, and what was edited elsewhere":
    "Nimm zuerst die späteren Vorgänge zurück; `mam history` zeigt sie und was anderswo bearbeitet wurde",
  "no operation is called {name}": "Kein Vorgang heißt {name}",
  "there is nothing to undo": "Es gibt nichts zurückzunehmen",
  "`mam history` shows what is kept, for `history_days` days":
    "`mam history` zeigt, was für `history_days` Tage aufbewahrt wird",
  "the {action} {id} cannot be undone":
    "Der Vorgang „{+action}“ {id} lässt sich nicht zurücknehmen",
  "to undo something earlier, give its id from `mam history`":
    "Um etwas Früheres zurückzunehmen, gib seine ID aus `mam history` an",
  "the {action} {id} is undone already": "Der Vorgang „{+action}“ {id} ist schon zurückgenommen",
  "to make it again, undo that undo; `mam history` shows its id":
    "Um ihn zu wiederholen, nimm die Rücknahme zurück; `mam history` zeigt ihre ID",
  "a named agent can undo only changes to its own notes":
    "Ein benannter Agent kann nur Änderungen an eigenen Notizen zurücknehmen",
  "ask the person or the orchestrator": "Frage die Person oder den Orchestrator",
  "{}, from before the vault was moved; you can delete it":
    "{0}, aus der Zeit vor dem Umzug des Vaults; du kannst es löschen",
  "the vault {} has had it too; purge it there":
    "Auch der Vault {0} hatte sie; lösche sie dort endgültig",
  "the header of {} links to it": "Der Kopf von {0} verweist auf sie",
  "the text of {} links to it": "Der Text von {0} verweist auf sie",
  "{} is another version of it, and stays as it is ({})":
    "{0} ist eine andere Fassung davon und bleibt, wie sie ist ({+1})",
  "{} was made from it, and stays as it is": "{0} ist aus ihr entstanden und bleibt, wie sie ist",
  "{} has its text too": "Auch {0} enthält ihren Text",
  "{} is in a repository, and not in your vault":
    "{0} liegt in einem Repository, nicht in deinem Vault",
  "delete its file and commit that; Git's history keeps its own copy":
    "Lösche ihre Datei und committe das; der Git-Verlauf behält seine Kopie",
  "{} was shared, so its project's repository has it":
    "{0} wurde geteilt und liegt daher auch im Repository des Projekts",
  "the Git history in {}, and its remotes": "Der Git-Verlauf in {0} und seine Remotes",
  "the history of the remote {}, and this machine's copy of that in {}":
    "Der Verlauf des Remotes {0} und dessen Kopie auf diesem Rechner in {1}",
  "your other machines: the next sync deletes it there, and each keeps it in its own history until you purge it there too":
    "Deine anderen Rechner: Der nächste Abgleich löscht sie dort, aber jeder behält sie im Verlauf, bis du sie auch dort endgültig löschst",
  "Git, sync services, Obsidian's file recovery and backups keep their own copies":
    "Git, Sync-Dienste, Obsidians Dateiwiederherstellung und Backups behalten ihre Kopien",
  "so do the conversations and instruction files of agents that were given it, and any provider that it was sent to":
    "Ebenso die Gespräche und Anweisungsdateien der Agenten, die sie erhalten haben, und jeder Dienst, an den sie ging",

  // The vault and its index.
  "another mam is holding the index": "Ein anderes mam belegt den Index",
  "the index is read-only, or another mam is holding it":
    "Der Index ist schreibgeschützt oder von einem anderen mam belegt",
  "cannot use the index {}: {failure}": "Der Index {0} lässt sich nicht nutzen: {+failure}",
  "check the disk's space and permissions; deleting the index loses nothing":
    "Prüfe Speicherplatz und Rechte; beim Löschen des Index geht nichts verloren",
  "`confirm_by` is `human`, so a person has to do this":
    "`confirm_by` ist `human`, daher muss das ein Mensch tun",
  "run `mam review` or the command yourself in a terminal, or tick `approve` in Obsidian":
    "Führe `mam review` oder den Befehl selbst im Terminal aus, oder hake in Obsidian `approve` an",
  "{} is a conflict copy; the file was not changed":
    "{0} ist eine Konfliktkopie; die Datei wurde nicht geändert",
  "no name is free for {stem}": "Für {stem} ist kein Name frei",
  "{path} is read-only reference": "{path} ist eine nur lesbare Referenz",
  "edit it in Obsidian, or propose a note of your own":
    "Bearbeite sie in Obsidian, oder schlage eine eigene Notiz vor",
  "{path} is shared, and a named agent can change only its own notes":
    "{path} ist geteilt, und ein benannter Agent kann nur eigene Notizen ändern",
  "ask the person or the orchestrator, or run the command without AGENT_NAME":
    "Frage die Person oder den Orchestrator, oder führe den Befehl ohne AGENT_NAME aus",
  "{path} has a name that is not UTF-8": "Der Name von {path} ist kein UTF-8",
  "{name} names {} notes: {}": "{name} bezeichnet {0} Notizen: {1}",
  "give the path of the one that you mean": "Gib den Pfad der gemeinten Notiz an",
  "memory not found: {name}": "Notiz nicht gefunden: {name}",
  "list the notes of every status to see the ids; `mam doctor` names files that were skipped":
    "Liste die Notizen jedes Status auf, um die IDs zu sehen; `mam doctor` nennt übersprungene Dateien",
  "{} has only {} lines": "{0} hat nur {1} Zeilen",
  "cite lines that it has": "Nenne Zeilen, die es darin gibt",
  "check those notes, repeat the command if need be, then delete this file":
    "Prüfe diese Notizen, wiederhole bei Bedarf den Befehl, und lösche dann diese Datei",
  "a change was interrupted, or is being made now":
    "Eine Änderung wurde unterbrochen oder läuft gerade",
  "run `mam recover` to finish it": "Schließe sie mit `mam recover` ab",
  "the vault {} is not a folder": "Der Vault {0} ist kein Ordner",
  "name a folder with `mam config set vault PATH`":
    "Nenne mit `mam config set vault PATH` einen Ordner",
  "the vault {} is missing": "Der Vault {0} fehlt",
  "bring it back, name its new place with `mam config set vault PATH`, or start an empty one with `mam init`":
    "Hole ihn zurück, nenne seinen neuen Ort mit `mam config set vault PATH`, oder beginne mit `mam init` einen leeren",
  "the vault has format {format}, and this mam reads up to {FORMAT}":
    "Der Vault hat das Format {format}, und dieses mam liest nur bis {FORMAT}",
  "another mam is changing the vault and has not finished":
    "Ein anderes mam ändert den Vault und ist noch nicht fertig",
  "try again; if it goes on, look for a suspended mam process":
    "Versuche es noch einmal; bleibt es dabei, suche nach einem angehaltenen mam-Prozess",
  "that would change a checkout's notes": "Das würde die Notizen eines Checkouts ändern",
  "run the command yourself, in that checkout": "Führe den Befehl selbst in diesem Checkout aus",
  "the rest of the change was made, and `mam undo` takes that back; look at this note, then repeat the command for it":
    "Der Rest der Änderung ist erfolgt, und `mam undo` nimmt ihn zurück; sieh dir diese Notiz an und wiederhole dann den Befehl für sie",
  "part of the change was made; once the cause is gone, `mam recover` makes the rest":
    "Ein Teil der Änderung ist erfolgt; ist die Ursache behoben, erledigt `mam recover` den Rest",
  "a change to a checkout's notes was interrupted":
    "Eine Änderung an den Notizen eines Checkouts wurde unterbrochen",
  "the record of an interrupted change is damaged, so the change was not finished":
    "Die Aufzeichnung einer unterbrochenen Änderung ist beschädigt, daher wurde sie nicht abgeschlossen",
  "{} was left as it is": "{0} bleibt unverändert",
  "an interrupted `{}` was not finished: {why}":
    "Ein unterbrochenes `{0}` wurde nicht abgeschlossen: {+why}",
  "{path} is behind a symbolic link": "{path} liegt hinter einem symbolischen Link",
  "put a real folder in the link's place": "Ersetze den Link durch einen echten Ordner",
  "the note would be over the limit of {} MiB":
    "Die Notiz würde die Grenze von {0} MiB überschreiten",
  "{path} changed after it was read, and was left as it is":
    "{path} wurde nach dem Lesen geändert und bleibt, wie es ist",
  "look at it with `mam show`, then make the change again":
    "Sieh dir die Notiz mit `mam show` an, und ändere sie dann noch einmal",

  // Files of rules that are followed.
  "changed rules could not be proposed: {error}":
    "Geänderte Regeln ließen sich nicht vorschlagen: {+error}",
  "the new wording of {} in {} cannot be a note: {error}":
    "Die neue Fassung von {0} in {1} kann keine Notiz werden: {+error}",
  "@{} was passed over: {why}": "@{0} wurde übergangen: {+why}",
  "import it by its own path, if it holds rules":
    "Importiere die Datei über ihren eigenen Pfad, falls sie Regeln enthält",
  "there is no such file": "Diese Datei gibt es nicht",
  "correct the path": "Korrigiere den Pfad",
  "it lies outside the checkout": "Sie liegt außerhalb des Checkouts",
  "it is not Markdown": "Sie ist kein Markdown",
  "a sentence only mentions it": "Ein Satz erwähnt sie nur",
  "too many files pull each other in": "Zu viele Dateien binden einander ein",
  "correct it in the file or in the note": "Korrigiere es in der Datei oder in der Notiz",
  "{} is not valid UTF-8 text": "{0} ist kein gültiger UTF-8-Text",
  "save it as UTF-8, and import again": "Speichere die Datei als UTF-8 und importiere noch einmal",
  "{} has Git conflict markers": "{0} enthält Git-Konfliktmarken",
  "finish the merge, and import again": "Schließe den Merge ab und importiere noch einmal",

  // Sync and backups.
  "the backup's {error}": "Im Backup: {+error}",
  "a restore can leave them out": "Beim Einspielen lassen sie sich auslassen",
  "`mam restore --no-settings` leaves them out": "`mam restore --no-settings` lässt sie aus",
  "the settings are not plain `key: value` lines":
    "Die Einstellungen sind keine einfachen Zeilen `key: value`",
  "give each setting a line of its own; {SKIP}": "Gib jeder Einstellung eine eigene Zeile. {+SKIP}",
  "the settings file is not valid text": "Die Einstellungsdatei ist kein gültiger Text",
  "save it as UTF-8; {SKIP}": "Speichere sie als UTF-8. {+SKIP}",
  "GitHub takes no file over 100 MiB": "GitHub nimmt keine Datei über 100 MiB an",
  "its name would not do on another system": "Der Name ginge auf einem anderen System nicht",
  "it is a link, or not a regular file": "Es ist ein Link oder keine gewöhnliche Datei",
  "it is over the size limit": "Die Größengrenze ist überschritten",
  "it is in two spellings of one folder": "Der Ordner kommt in zwei Schreibweisen vor",
  "{path} is left out, as {reason}": "{path} wird ausgelassen: {+reason}",
  "{obstacle} would be both a file and a folder, so nothing was changed":
    "{obstacle} wäre zugleich Datei und Ordner, daher wurde nichts geändert",
  "rename the one that is here, and try again":
    "Benenne das hier Vorhandene um, und versuche es noch einmal",
  "the memory is over the limit of {} files or {} MiB":
    "Das Gedächtnis überschreitet die Grenze von {0} Dateien oder {1} MiB",
  "keep large attachments outside the memory folders":
    "Lege große Anhänge außerhalb der Gedächtnisordner ab",
  "this covers every note, and a named agent has only its own":
    "Das betrifft jede Notiz, und ein benannter Agent hat nur seine eigenen",
  "nothing was pushed, as there seems to be a secret in {}":
    "Nichts wurde gepusht, denn hier scheint ein Geheimnis zu stehen: {+0}",
  "take it out, and run `mam sync` again": "Entferne es, und führe `mam sync` noch einmal aus",
  "the name of {path}": "der Name von {path}",
  "{deleted} of the remote's {total} files are gone from this vault, so nothing was synced":
    "{deleted} der {total} Dateien des Remotes fehlen in diesem Vault, daher wurde nichts abgeglichen",
  "rejoin the remote to bring them back, or allow the deletions":
    "Verbinde dich neu mit dem Remote, um sie zurückzuholen, oder erlaube die Löschungen",
  "no remote is set": "Kein Remote ist eingestellt",
  "create an empty private Git repository, and set `sync_remote` to its address":
    "Lege ein leeres privates Git-Repository an, und setze `sync_remote` auf seine Adresse",
  "another sync is running": "Ein anderer Abgleich läuft",
  "let it finish, and try again": "Warte ihn ab, und versuche es noch einmal",
  "{path} was deleted here, and is back as another machine changed it":
    "{path} wurde hier gelöscht und ist zurück, da ein anderer Rechner die Datei geändert hat",
  "the remote's {path} is left out, as it is a link or over the size limit":
    "{path} aus dem Remote wird ausgelassen, da es ein Link oder zu groß ist",
  "cannot fetch from {url}: {said}": "Von {url} lässt sich nichts holen: {+said}",
  "nothing is lost; check the network, the address and your access with `git ls-remote ADDRESS`, then run `mam sync` again":
    "Nichts ist verloren; prüfe Netz, Adresse und Zugang mit `git ls-remote ADDRESS`, und führe `mam sync` noch einmal aus",
  "cannot push to {}: {said}": "Nach {0} lässt sich nicht pushen: {+said}",
  "your changes are safe in the vault; make sure that you may push to the branch `{}`, then run `mam sync` again":
    "Deine Änderungen sind im Vault sicher; prüfe, ob du in den Branch `{0}` pushen darfst, und führe `mam sync` noch einmal aus",
  "the last sync failed; `mam sync` says why":
    "Der letzte Abgleich ist fehlgeschlagen; `mam sync` nennt den Grund",
  "the settings for sync have changed, so the watcher does not sync until it is restarted":
    "Die Einstellungen für den Abgleich haben sich geändert, daher gleicht der Dateiwächter erst nach einem Neustart wieder ab",
  "{old} is now {new}, as this disk cannot tell its name from {twin}":
    "{old} heißt jetzt {new}, da dieses Laufwerk den Namen nicht von {twin} unterscheiden kann",
  "an object is missing": "Ein Objekt fehlt",
  "it did not finish in time": "Es wurde nicht rechtzeitig fertig",
  "git failed: {said}": "Git ist fehlgeschlagen: {+said}",
  "fetch more of the history if the clone is shallow":
    "Hole mehr vom Verlauf, falls der Klon flach ist",
  "git {command} failed: {said}": "`git {command}` ist fehlgeschlagen: {+said}",
  "if it goes on, delete {}; the next sync makes it again, and deletes no note":
    "Bleibt es dabei, lösche {0}; der nächste Abgleich legt es neu an und löscht keine Notiz",
  "cannot run git: {cause}": "Git lässt sich nicht ausführen: {cause}",
  "install Git, and make sure that it is on the PATH":
    "Installiere Git, und sorge dafür, dass es im PATH steht",
};
