"""What the pages share: state, controls, figures and the browser components."""
