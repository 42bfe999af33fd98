"""A server for DZRP, the protocol of the DeZog debugger for VS Code."""
