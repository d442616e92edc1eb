"""`zhengzi serve`: an HTTP API, LanguageTool's protocol and a review page."""
