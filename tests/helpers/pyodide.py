"""Answer the server's Pyodide requests without a browser."""

import base64

from lab.challenges import harness


def build_report(order):
    """Return the message that ui/web/python/runner.js sends after running `order`."""
    events = []
    harness.run_text(order["job"], events.append)
    return {
        "ticket": order["ticket"],
        "events": base64.b64encode("\n".join(events).encode()).decode(),
    }


def complete_orders(page, key):
    """Run each order of the component `key` on the `RenderedApp` `page`, and return the orders."""
    orders = []
    while order := page.get_component_data(key)["order"]:
        assert order not in orders
        orders.append(order)
        page.send_message(key, build_report(order))
    return orders
