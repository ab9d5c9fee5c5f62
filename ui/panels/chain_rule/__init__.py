"""The Chain rule page's panels."""
