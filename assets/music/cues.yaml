# degrees: the notes, as steps of the game's scale. gap: seconds from one note to the next.
# length: seconds for which each rings. roughness: how much noise is mixed in, from 0 to 1.
success: {degrees: [5, 7, 10], gap: 0.06, length: 0.5}
near miss: {degrees: [6, 5], gap: 0.11, length: 0.3, roughness: 0.05}
miss: {degrees: [-3, -5], gap: 0.09, length: 0.22, roughness: 0.25}
hurt: {degrees: [-8], length: 0.25, roughness: 0.9}
pickup: {degrees: [7, 8, 9, 12], gap: 0.04, length: 0.25}
prompt: {degrees: [8, 10], gap: 0.09, length: 0.35}
click: {degrees: [5], length: 0.07, roughness: 0.1}
fanfare: {degrees: [0, 2, 3, 5, 7, 10], gap: 0.11, length: 0.9}
combo: {degrees: [5, 7, 8, 10, 12], gap: 0.035, length: 0.3}
perfect: {degrees: [10], length: 0.09}
off beat: {degrees: [-5], length: 0.08, roughness: 0.3}
stage: {degrees: [0, 3, 5], gap: 0.12, length: 0.7}
defeat: {degrees: [5, 3, 1, 0, -2, -5], gap: 0.19, length: 1.1, roughness: 0.05}
