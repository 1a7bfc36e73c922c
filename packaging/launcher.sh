#!/bin/sh
# The bundle's bin/breakeven: points Qt and fontconfig at what the bundle brings.
top=$(dirname "$(dirname "$(readlink -f "$0")")")
export QT_PLUGIN_PATH="$top/plugins" FONTCONFIG_FILE="$top/share/fonts/fonts.conf"
exec "$top/libexec/breakeven-window" "$@"
