"""Questions on a page: scenes, exercises and the quiz, each with the panels that it names."""
