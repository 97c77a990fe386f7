// Health: what `doctor` finds, the hosts, the index and the model, and how the vault has grown.

import { useState } from "preact/hooks";
import { get, send } from "../../lib/api.js";
import { change, report } from "../../lib/changes.js";
import { useLive } from "../../lib/live.js";
import { address, noteAddress } from "../../lib/route.js";
import { placeName, placesIn, SCOPES } from "../../lib/scopes.js";
import { ago, number, t, word } from "../../lib/text.js";
import { html } from "../../lib/ui.js";
import { Button, Callout, Page, Refusal, Section, Sentence } from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";
import { Bars, Growth } from "./charts.js";
import { Helped, Usage } from "./usage.js";

/** @typedef {import("../../types").Checkup} Checkup */
/** @typedef {import("../../types").Overview} Overview */

const PROBLEMS = 10;

/** @param {import("../index.js").ViewProps} props */
export default function Health({ counts }) {
  /** @type {{ data?: Checkup, failure?: Error }} */
  const { data: checkup, failure } = useLive((signal) => get("/doctor", {}, signal), []);
  /** @type {{ data?: Overview }} */
  const { data: status } = useLive((signal) => get("/status", {}, signal), []);
  /** @type {{ data?: import("../../types").Stats }} */
  const { data: stats } = useLive((signal) => get("/stats", {}, signal), []);
  const places = [{ place: "global", count: counts?.by_scope.global }, ...SCOPES.flatMap(placesIn)];
  const byPlace = places.filter(({ count }) => count).map(({ place, count }) => [place, count]);
  return html`
    <${Page} title=${t("view.health")} lead=${t("health.lead")}>
      ${stats &&
      html`
        <${Helped} stats=${stats} />
      `}
      <${Refusal} failure=${failure} />
      ${checkup &&
      html`
        <${Findings} checkup=${checkup} />
        <div class="beside">
          <${Hosts} hosts=${checkup.hosts} />
          ${status &&
          html`
            <${Machinery} status=${status} watcher=${checkup.watcher} />
          `}
        </div>
      `}
      ${checkup &&
      stats &&
      html`
        <${Usage} stats=${stats} />
      `}
      ${checkup &&
      !!counts?.by_status.active &&
      html`
        <${Section} title=${t("health.growth")}><${Growth} days=${counts.by_day} /><//>
        <div class="beside">
          <${Section} title=${t("health.byType")}>
            <${Bars}
              tally=${counts.by_type}
              label=${(/** @type {string} */ type) => word("type", type)}
              link=${(/** @type {string} */ type) => address("browse", { type })}
            />
          <//>
          <${Section} title=${t("health.byScope")}>
            <${Bars}
              tally=${Object.fromEntries(byPlace)}
              label=${placeName}
              link=${(/** @type {string} */ place) => address("browse", { in: place })}
            />
          <//>
        </div>
      `}
    <//>
  `;
}

/** @param {{ checkup: Checkup }} props */
function Findings({ checkup: { problems, advice } }) {
  const [limit, setLimit] = useState(PROBLEMS);
  return html`
    <${Section} title=${t("health.findings")}>
      <ul class="table-card findings">
        ${problems.length === 0 &&
        html`
          <li class="good">
            <${Icon} name="done" />
            <div>${t("health.fine")}</div>
          </li>
        `}
        ${problems.slice(0, limit).map(
          ({ severity, path, line, message, fix }) => html`
            <li class=${severity}>
              <span role="img" aria-label=${word("severity", severity)}>
                <${Icon} name="warning" />
              </span>
              <div>
                <p><${Sentence} text=${message} /></p>
                ${path &&
                html`
                  <p class="hint"><${FileLink} path=${path} line=${line} /></p>
                `}
                <p class="hint remedy">
                  <b>${t("health.remedy")}</b>
                  <${Sentence} text=${fix} />
                </p>
              </div>
            </li>
          `,
        )}
      </ul>
      ${problems.length > limit &&
      html`
        <${Button} look="quiet more" label=${t("app.more")} onClick=${() => setLimit(limit * 4)} />
      `}
      ${advice.map(
        (text) => html`
          <${Callout} text=${text} />
        `,
      )}
    <//>
  `;
}

/**
 * Leads to a note. Any other file is only named.
 * @param {{ path: string, line: number | null }} props
 */
function FileLink({ path, line }) {
  const label = line ? `${path}:${line}` : path;
  if (!/\.md$/i.test(path)) return label;
  return html`
    <a href=${noteAddress(path)}>${label}</a>
  `;
}

/** @param {{ hosts: Checkup["hosts"] }} props */
function Hosts({ hosts }) {
  /** @param {Checkup["hosts"][number]} host */
  function row({ title, current, trusted, last_hook: last, hooks, mcp }) {
    const trouble = (!current && t("host.outdated")) || (trusted === false && t("host.untrusted"));
    const contact = last ? t("host.seen", { time: ago(last) }) : hooks && t("host.unseen");
    return html`
      <li>
        <div>
          <b>${title}</b>
          <p class="hint">${[contact, mcp && "MCP"].filter(Boolean).join(" · ")}</p>
        </div>
        <span class=${trouble ? "badge danger" : "badge good"}>
          ${trouble || t("host.connected")}
        </span>
      </li>
    `;
  }
  return html`
    <${Section} title=${t("health.hosts")}>
      <ul class="table-card">
        ${hosts.map(row)}
        ${hosts.length === 0 &&
        html`
          <li>
            <div class="faint"><${Sentence} text=${t("health.noHosts")} /></div>
          </li>
        `}
      </ul>
    <//>
  `;
}

/** @param {{ status: Overview, watcher: Checkup["watcher"] }} props */
function Machinery({ status: { documents, model: meaning }, watcher }) {
  const [isRebuilding, setRebuilding] = useState(false);
  async function rebuild() {
    setRebuilding(true);
    await change(t("done.rebuild"), () => send("POST", "/index/rebuild")).catch(report);
    setRebuilding(false);
  }
  const model = meaning.provider ?? meaning.model?.name;
  const progress = {
    model: model ?? "",
    done: meaning.embedded,
    all: number(meaning.embedded + meaning.missing),
  };
  const onOff = (/** @type {unknown} */ isOn) => html`
    <span class=${isOn ? "badge good" : "badge"}>${t(isOn ? "app.on" : "app.off")}</span>
  `;
  return html`
    <${Section} title=${t("health.search")}>
      <ul class="table-card">
        <li>
          <div>
            <b>${t("health.index")}</b>
            <p class="hint">${t("health.documents", { count: documents })}</p>
          </div>
          <${Button} label=${t("health.rebuild")} disabled=${isRebuilding} onClick=${rebuild} />
        </li>
        <li>
          <div>
            <b>${t("health.model")}</b>
            <p class="hint">
              <${Sentence}
                text=${meaning.error ??
                (model ? t("health.embedded", progress) : t("health.noModel"))}
              />
            </p>
          </div>
          ${onOff(model && !meaning.error)}
        </li>
        <li>
          <div>
            <b>${t("health.watcher")}</b>
            <p class="hint"><${Sentence} text=${watcher.reason ?? t("health.watching")} /></p>
          </div>
          ${onOff(watcher.running)}
        </li>
      </ul>
    <//>
  `;
}
