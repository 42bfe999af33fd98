"""The overlays: menus, help and the printer's paper."""
