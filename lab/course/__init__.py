"""Scenes, exercises and quiz questions, and a visitor's attempts at them."""
