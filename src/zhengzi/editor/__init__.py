"""`zhengzi lsp`: the findings of `check` in any editor, over the Language Server Protocol."""
