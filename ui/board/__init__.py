"""The linked charts' Python half. The other is in ui/web/board/."""
