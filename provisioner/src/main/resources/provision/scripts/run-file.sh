#!/bin/sh
sh "$1"
