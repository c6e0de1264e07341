#!/bin/sh
kube "$@"
