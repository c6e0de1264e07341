#!/bin/sh
ip -4 route show
