"""Keep what cannot go in an address, above all the visitor's own data, in their browser tab."""

from lab.saving import document, link
from ui.shell import component, state, uploads, words


def restore() -> bool:
    """If the tab holds the experiment, ask for it. True if there is nothing to show meanwhile."""
    visit = state.visit()
    if visit.restoring is None:
        return False
    held = link.names_data(visit.restoring, visit.desk.experiment.data)
    component.mount(
        "stored_tables",
        "restorer",
        {"wanted": visit.restoring, "held": held},
        lambda: visit.restore(state.message("restorer")),
    )
    return not held


def keep(name: str) -> None:
    visit = state.visit()
    run, data = visit.desk.experiment, visit.desk.experiment.data
    if visit.refused == data.fingerprint:
        return
    unsent = visit.in_tab != data.fingerprint
    kept = {
        "name": name,
        "title": words.TABLE.format(
            run.size,
            title=data.title,
            x=data.x.name,
            y=data.y.name,
            noun=data.noun,
            nouns=data.nouns,
        ),
        "data": link.pack(document.data_to_json(data)) if unsent else None,
        "work": link.pack(document.work_to_json(visit.desk)),
    }
    component.mount(
        "stored_tables", "stored-step", kept, lambda: visit.stored(state.message("stored-step"))
    )


def shelf() -> None:
    """The data that this tab keeps, to open again or to forget."""
    visit = state.visit()

    def asked() -> None:
        sent = state.message("shelf")
        if sent.get("forget") is True:
            uploads.leave()
            state.forget_data()
        elif link.in_tab(sent.get("open")):
            visit.ask_tab(sent["open"])

    data = visit.desk.experiment.data
    component.mount("shelf", "shelf", {"inUse": data.fingerprint, "own": not data.key}, asked)
