#!/bin/sh
changing
kube "$@"
