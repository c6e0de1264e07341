#!/bin/sh
set -e
changing
systemctl enable --quiet "$1.service"
