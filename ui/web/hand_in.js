/**
 * The name box and the button that downloads a hand-in. The server writes the file, and the name and
 * the draft are put in here, so that it holds both just as they are at the click.
 */

import { button, html, mounted, set, write } from "./dom.js";
import * as draft from "./draft.js";
import { editor as editorWords, handIn as words } from "./words.js";

/**
 * @typedef {object} Own
 * @property {object | null} file Null until the server knows the answers.
 * @property {{id: string, name: string, code: string, hints: number[]} | null} opened
 * @property {number} longestName
 * @typedef {import("./draft.js").Data & Own} Data
 */

/** @param {Component<Data>} first */
function build(first) {
  let component = first;
  let taken = "";
  const { saved } = draft;
  const name = html("input", { type: "text", maxlength: first.data.longestName });
  const status = html("span", { role: "status" });
  const submit = button("Hand in", handIn, { class: "primary" });

  function showStorageStatus() {
    write(status, draft.isStored ? "" : editorWords.notSaved);
  }

  function handIn() {
    const who = name.value.trim();
    const tooLong = saved.draft.length > component.data.longest;
    if (!who) name.focus();
    if (!who || tooLong) return write(status, who ? words.tooLong : words.noName);
    const file = `${who.replace(/[^\p{L}\p{M}\p{N}]+/gu, "-").replace(/^-|-$/g, "")}.hand-in.json`;
    const content = { ...component.data.file, name: who, code: saved.draft };
    draft.download(file.replace(/^\./, ""), `${JSON.stringify(content, null, 2)}\n`);
    write(status, words.downloaded);
  }

  /** What is marked here is what would be handed in. */
  function refresh(again = false) {
    const { canRun, starter } = component.data;
    const begun = saved.ran !== null || saved.draft !== starter;
    if (canRun && begun && saved.ran !== saved.draft) draft.save({ ran: saved.draft });
    if (name.value !== saved.name) name.value = saved.name;
    draft.tell(component, again);
  }

  name.addEventListener("input", () => {
    draft.save({ name: name.value });
    showStorageStatus();
  });
  name.addEventListener("keydown", ({ key }) => key === "Enter" && submit.click());
  const label = html("label", {}, "Your name", name);
  const element = html("div", { class: "workbench hand-in" }, label, submit, status);
  first.parentElement.append(element);
  draft.open(first.data.starter);
  const stop = draft.follow(() => (element.isConnected ? refresh() : stop()));
  if (first.data.known) refresh();

  /** @param {Component<Data>} next */
  return (next) => {
    component = next;
    const { opened, known, file } = next.data;
    set(submit, { disabled: !file });
    if (opened && opened.id !== taken) {
      taken = opened.id;
      draft.save({ draft: opened.code, ran: null, hints: opened.hints, name: opened.name });
      showStorageStatus();
      refresh(true);
    } else if (!known) refresh(true);
  };
}

export default mounted(build);
