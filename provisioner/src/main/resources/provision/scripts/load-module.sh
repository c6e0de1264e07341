#!/bin/sh
set -e
changing
modprobe "$1"
